"""Checking a poem in full: its scansion, with what a model and the glossary have to add."""
