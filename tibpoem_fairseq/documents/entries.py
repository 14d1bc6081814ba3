"""What looking into a file, a folder or an archive finds."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Document:
    source: str
    content: Path | bytes


@dataclass
class Failure:
    source: str
    cause: str


@dataclass
class Skipped:
    source: str


Entry = Document | Failure | Skipped
