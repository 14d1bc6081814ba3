# The base of the default model: the corpus's verse and prose. docs/training.md has the command for two CPU cores.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 20
task:
  _name: tibetan_poem
  data: ???
  poem_module: stanza
  precision: auto
  epoch_share: 0.1  # short epochs, so that validation is frequent
  style_weights: tantra=0.5,song=1.5,poetic=1.5,saying=2,folk=1.2,epic=0.8
  prose_weight: 0.35
model:
  _name: stanza_transformer_base
  compile_blocks: true
criterion:
  _name: syllable_cross_entropy
dataset:
  max_tokens: 2048
  required_batch_size_multiple: 1
  num_workers: 0
optimizer:
  _name: muon
  weight_decay: 0.05
  share_among_ranks: true
optimization:
  lr: [0.003]
  update_freq: [6]  # on each of two ranks: 24,000 syllables an update
  max_update: 9400
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 30
  total_num_update: ${optimization.max_update}
checkpoint:
  no_epoch_checkpoints: true
  save_interval_updates: 100
  keep_interval_updates: 1
hydra:
  job:
    chdir: false  # so that relative paths mean what they do in the shell
  callbacks:
    plugin:  # loads it in the process that starts the ranks too, so that their errors end in a message
      _target_: fairseq.utils.import_user_module
      args: {user_dir: "${common.user_dir}"}
