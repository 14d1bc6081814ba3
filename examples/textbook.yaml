# The textbook encoder-decoder: one plain RNN's last state starts another, with no attention.
# It is trained as the paper's model is. Decode it greedily, with --beam 1.
defaults:
  - paper
  - _self_
model:
  cell: rnn
  embed_dim: 256
  encoder_layers: 1
  encoder_directions: 1
  decoder_layers: 1
  attention: none
  dropout: 0.1
  embeddings: random
