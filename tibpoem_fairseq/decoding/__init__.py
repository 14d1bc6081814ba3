"""Networks as the search sees them: NumPy arrays of ids in, log probabilities out.

Shapes: B rows, S source symbols, T beats, D width, V vocabulary.
"""
