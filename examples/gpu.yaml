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
  epoch_share: 1.0
  style_weights: tantra=0.5,song=1.5,poetic=1.5,saying=2,folk=1.2,epic=0.8
  prose_weight: 0.6
model:
  _name: stanza_transformer_large
  dropout: 0.1
criterion:
  _name: syllable_cross_entropy
dataset:
  max_tokens: 49152
  required_batch_size_multiple: 1
  num_workers: 8
optimizer:
  _name: muon
  weight_decay: 0.05
optimization:
  lr: [0.003]
  max_update: 8000  # on one GPU; divide it by their number
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 30
  total_num_update: ${optimization.max_update}
checkpoint:
  no_epoch_checkpoints: true
  save_interval_updates: 1000
  keep_interval_updates: 1
hydra:
  job:
    chdir: false  # so that relative paths mean what they do in the shell
