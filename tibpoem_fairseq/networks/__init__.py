"""The networks, as plain `nn.Module`s.

Shapes: B rows, S source symbols, T target beats, D width, V vocabulary.
"""
