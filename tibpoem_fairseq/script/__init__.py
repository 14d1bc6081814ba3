"""Tibetan as written: syllables, lines, punctuation and Wylie."""
