# The default model in half precision, on every GPU of one machine. A starting point: it is not tuned.
defaults:
  - stanza
  - _self_
common:
  fp16: true
  fp16_init_scale: 4
model:
  dropout: 0.1
distributed_training:
  ddp_backend: legacy_ddp
dataset:
  max_tokens: 16384
  num_workers: 4
task:
  epoch_share: 1.0
optimization:
  update_freq: [1]
  max_update: 12000  # about ten epochs on one GPU; divide it by their number
checkpoint:
  save_interval_updates: 1000
