# The paper's architecture, narrowed, on a budget of minutes. scripts/reproduce.py trains every arm with it.
# Muon takes the place of SGD, which in so few updates gets much less far.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 100
task:
  _name: tibetan_poem
  data: ???
  poem_module: spm
model:
  _name: bilstm_luong
  embed_dim: 128
  encoder_hidden: 64
  decoder_hidden: 128
  common_syllables: 1024
  dropout: 0.0  # no pair is seen twice
criterion:
  _name: syllable_cross_entropy
dataset:
  batch_size: 200
  required_batch_size_multiple: 1
  num_workers: 0
optimizer:
  _name: muon
optimization:
  lr: [0.005]
  clip_norm: 5
  max_update: 2000  # a tenth of what the paper gave its comparisons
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
