# A small whole-stanza model, which trains in under two hours on one core. The styles are those of styles.tsv.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 50
task:
  _name: tibetan_poem
  data: ???
  poem_module: stanza
  # Short epochs, about eleven. From the seventh, what people want to read outweighs scripture and tantra.
  epoch_share: 0.1
  style_weights: scripture=1.15,treatise=1.25,tantra=0.7,teaching=1.5,song=1.5,poetic=2,saying=2,praise=1.5,prayer=1.5
  late_style_weights: scripture=0.55,treatise=0.6,tantra=0.08,teaching=2.5,song=4.5,poetic=6,saying=7,praise=3.5,prayer=3
  late_epoch: 7
model:
  _name: stanza_transformer
criterion:
  _name: syllable_cross_entropy
dataset:
  max_tokens: 2048
  required_batch_size_multiple: 1
  num_workers: 0
optimizer:
  _name: muon
  weight_decay: 0.05
optimization:
  lr: [0.004]
  update_freq: [2]
  max_update: 4600
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 30
  total_num_update: ${optimization.max_update}
checkpoint:
  no_epoch_checkpoints: true
  save_interval_updates: 200
  keep_interval_updates: 1
hydra:
  job:
    chdir: false  # so that relative paths mean what they do in the shell
  callbacks:
    plugin:  # loads it in the process that starts the ranks too, so that their errors end in a message
      _target_: fairseq.utils.import_user_module
      args: {user_dir: "${common.user_dir}"}
