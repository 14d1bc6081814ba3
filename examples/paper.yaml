# The paper's recipe. Train it once for each of task.poem_module=wpm, spm and cpm.
# The paper gives no decay factor, decoder depth or window; docs/fairseq.md says what we chose.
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
criterion:
  _name: cross_entropy
dataset:
  batch_size: 200
  required_batch_size_multiple: 1
optimizer:
  _name: sgd
  lr: ${optimization.lr}
  momentum: 0.0
  weight_decay: 0.0
optimization:
  lr: [0.8]
  clip_norm: 5
  max_update: 100000
lr_scheduler:
  _name: step
  lr_deacy_period: 2000  # fairseq's spelling
  lr_decay: 0.95
  warmup_init_lr: 0.8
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
