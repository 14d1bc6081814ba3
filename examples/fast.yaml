# Our recipe for WPM, SPM and CPM on a CPU.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 50
task:
  _name: tibetan_poem
  data: ???
  poem_module: cpm
model:
  _name: bilstm_luong_small
criterion:
  _name: syllable_cross_entropy
dataset:
  max_tokens: 1024
  required_batch_size_multiple: 1
  num_workers: 0
optimizer:
  _name: muon
optimization:
  lr: [0.005]
  update_freq: [3]
  max_update: 2200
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
