"""Measures of a model and of its poems. Each result carries its protocol."""
