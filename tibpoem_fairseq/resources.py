"""Where the package's own data lives."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
