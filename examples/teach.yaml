# Teaching a base model the anthology, and to judge lines as a reader does. Classical verse is mixed in so that it is
# not forgotten.
common:
  user_dir: tibpoem_fairseq
  log_format: simple
  log_interval: 20
task:
  _name: tibetan_poem
  data: ???
  rehearse: ???
  rehearse_ratio: 0.6
  marks: ???
  marks_weight: 0.55
  style_weights: scene=0.5
  poem_module: stanza
  precision: auto
  style_share: 1  # so that `any`, and with it `score`, stays classical
  topic_share: 0.92
  all_topics: true  # a stanza on two, if told only one, would teach it to wander
  previous_share: 0.9
model:
  _name: stanza_transformer  # scripts/teach.sh gives it the sizes of the base
  start_from: ???
  dropout: 0.15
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
  lr: [0.002]
  update_freq: [4]  # on each of two ranks
  max_update: 780  # about three passes over the anthology; after that it overfits
lr_scheduler:
  _name: polynomial_decay
  warmup_updates: 10
  total_num_update: ${optimization.max_update}
checkpoint:
  no_epoch_checkpoints: true
hydra:
  job:
    chdir: false  # so that relative paths mean what they do in the shell
  callbacks:
    plugin:  # loads it in the process that starts the ranks too, so that their errors end in a message
      _target_: fairseq.utils.import_user_module
      args: {user_dir: "${common.user_dir}"}
