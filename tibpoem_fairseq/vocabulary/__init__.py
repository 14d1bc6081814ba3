"""The symbols, words and lines that a model knows."""
