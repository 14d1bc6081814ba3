"""Loads the plugin into one of fairseq's commands."""

from ..plugin.messages import report_input_errors

report_input_errors()
