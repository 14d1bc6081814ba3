"""The anthology: model-written stanzas, which are searched where there is no library."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from ..resources import PACKAGE
from .matching import Candidate

SOURCE = "anthology (model-written)"


def anthology_files() -> list[Path]:
    """A wheel has them inside the package (see `setup.py`), and a checkout among its examples."""
    folder = PACKAGE / "anthology"
    return sorted((folder if folder.is_dir() else PACKAGE.parent / "examples" / "anthology").glob("*.jsonl"))


def anthology_rows() -> Iterator[dict[str, Any]]:
    return (orjson.loads(row) for path in anthology_files() for row in path.read_bytes().splitlines() if row.strip())


def topics_of(row: dict[str, Any]) -> list[str]:
    return row.get("topics") or ([row["topic"]] if row.get("topic") else [])


def anthology_candidates(subjects: Sequence[Sequence[str]]) -> list[Candidate]:
    """The stanzas that seem to hold a word for every subject; those written on one come first."""
    patterns = [re.compile("|".join(re.escape(word.removesuffix("འ")) for word in words)) for words in subjects]
    wanted = {word for words in subjects for word in words}
    found = []
    for row in anthology_rows():  # so few that to read them all is quicker than to index them
        text = " ".join(row["lines"])
        if all(pattern.search(text) for pattern in patterns):
            found.append(Candidate(row["lines"], row["metre"], SOURCE, topics=topics_of(row)))
    return sorted(found, key=lambda candidate: wanted.isdisjoint(candidate.topics))
