# base.yaml at a size for one GPU: twice the weights in its blocks, and dropout, since it sees the data more often.
# It repeats that file because fairseq's schema overrides whatever a config inherits.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 100
task:
  _name: tibetan_poem
  data: ???
  poem_module: stanza
  precision: auto
  epoch_share: 2.0  # long epochs, since the GPU waits while each is drawn
  style_weights: tantra=0.5,song=1.5,poetic=1.5,saying=2,folk=1.2,epic=0.8
  prose_weight: 0.6
model:
  _name: stanza_transformer_large
  dropout: 0.05
  compile_blocks: true
criterion:
  _name: syllable_cross_entropy
dataset:
  max_tokens: 65536
  required_batch_size_multiple: 1
  num_workers: 12
optimizer:
  _name: muon
  weight_decay: 0.1
optimization:
  lr: [0.003]
  max_update: 8000  # on one GPU; divide it by their number
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 100
  total_num_update: ${optimization.max_update}
checkpoint:
  no_epoch_checkpoints: true
  save_interval_updates: 2000
  keep_interval_updates: 1
hydra:
  job:
    chdir: false  # so that relative paths mean what they do in the shell
  callbacks:
    plugin:  # loads it in the process that starts the ranks too, so that their errors end in a message
      _target_: fairseq.utils.import_user_module
      args: {user_dir: "${common.user_dir}"}
