# The default model in half precision, on every GPU of one machine. A starting point: it is not tuned.
# It repeats stanza.yaml because fairseq's schema overrides whatever a config inherits.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 50
  fp16: true
  fp16_no_flatten_grads: true  # Muon needs each matrix by itself
  fp16_init_scale: 4
distributed_training:
  ddp_backend: legacy_ddp
task:
  _name: tibetan_poem
  data: ???
  poem_module: stanza
  # From the seventh epoch, what people want to read outweighs scripture and tantra.
  style_weights: scripture=1.15,treatise=1.25,tantra=0.7,teaching=1.5,song=1.5,poetic=2,saying=2,praise=1.5,prayer=1.5
  late_style_weights: scripture=0.55,treatise=0.6,tantra=0.08,teaching=2.5,song=4.5,poetic=6,saying=7,praise=3.5,prayer=3
  late_epoch: 7
model:
  _name: stanza_transformer
  dropout: 0.1
criterion:
  _name: syllable_cross_entropy
dataset:
  max_tokens: 16384
  required_batch_size_multiple: 1
  num_workers: 4
optimizer:
  _name: muon
  weight_decay: 0.05
optimization:
  lr: [0.004]
  max_update: 11000  # about ten epochs on one GPU; divide it by their number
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
