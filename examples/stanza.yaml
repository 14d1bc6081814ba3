# The default model. fairseq-hydra-train --config-dir examples --config-name stanza task.data=$PWD/data-bin/NAME
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 50
task:
  _name: tibetan_poem
  data: ???
  poem_module: stanza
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
optimization:
  lr: [0.004]
  update_freq: [2]
  max_update: 5000
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 30
  total_num_update: ${optimization.max_update}
checkpoint:
  no_epoch_checkpoints: true
