"""Configuration fields that carry the help text which fairseq's commands print."""

from dataclasses import field
from typing import TypeVar

Value = TypeVar("Value")


def option(default: Value, help: str) -> Value:
    return field(default=default, metadata={"help": help})
