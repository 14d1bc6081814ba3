"""Loads the plugin."""

from .. import plugin

__all__ = ["plugin"]
