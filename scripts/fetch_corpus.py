#!/usr/bin/env python3
"""Fetch the corpus's sources at their commits, one folder a source, ready for `tibpoem extract`.

A source that is already there is left alone, so an interrupted run can be repeated.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tibpoem_fairseq.atomic import new_folder
from tibpoem_fairseq.errors import InputError

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
COLUMNS = ("name", "github_repository", "commit", "paths")


def patterns(paths: str) -> list[str]:
    """ "a/*.json and b/*.json (a remark)" names two."""
    return paths.partition(" (")[0].split(" and ")


def check_out(url: str, commit: str, wanted: list[str], folder: Path) -> None:
    for command in (
        ["init", "--quiet"],
        ["remote", "add", "--", "origin", url],
        ["sparse-checkout", "set", "--no-cone", "--", *(f"/{pattern}" for pattern in wanted)],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit],
        ["-c", "core.symlinks=false", "checkout", "--quiet", "FETCH_HEAD"],
    ):
        result = subprocess.run(["git", "-C", folder, *command], capture_output=True, text=True)
        if result.returncode:
            raise InputError(f"git failed on {url}: {result.stderr.strip()}")


def corpus_file(source: str, path: Path, root: Path) -> tuple[str, bytes]:
    """A file's name and contents in the corpus. Folders below `root` join the name, so that no two files collide."""
    if path.suffix == ".json":  # segments, keyed by their place in the work
        return f"{path.stem}.txt", "\n".join(json.loads(path.read_bytes()).values()).encode()
    volume = re.match(r"\d{3}", path.name) if source == "kangyur" else None
    return f"{volume[0]}.txt" if volume else "_".join(path.relative_to(root).parts), path.read_bytes()


def fetch(row: dict[str, str], remote: str, output: Path, is_wanted: Callable[[str], bool]) -> None:
    name, repository, commit, paths = (row[column] for column in COLUMNS)
    if not re.fullmatch(r"\w[\w.-]*", name) or not re.fullmatch(r"[0-9a-f]{7,64}", commit):
        raise InputError(f"{name!r} needs a plain name and a commit hash")
    if (output / name).exists():
        return
    print(f"fetching {name}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as checkout, new_folder(output / name) as folder:
        check_out(f"{remote.rstrip('/')}/{repository}", commit, patterns(paths), Path(checkout))
        files = sorted(path for pattern in patterns(paths) for path in Path(checkout).glob(pattern))
        if not files:
            raise InputError(f"{repository} has no file that matches {paths}")
        root = Path(os.path.commonpath([path.parent for path in files]))
        for file_name, content in (corpus_file(name, path, root) for path in files):
            if is_wanted(f"{name}/{file_name}"):
                (folder / file_name).write_bytes(content)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--sources", type=Path, default=EXAMPLES / "SOURCES.tsv")
    parser.add_argument("--held-out", type=Path, default=EXAMPLES / "held-out-files.txt", help="files to leave out")
    parser.add_argument("--only-held-out", action="store_true", help="fetch those instead, for the benchmark")
    parser.add_argument("--remote", default="https://github.com", help="where the repositories are")
    args = parser.parse_args()
    try:
        held_out = set(map(str.strip, args.held_out.read_text(encoding="utf-8-sig").splitlines()))
        rows = csv.DictReader(args.sources.read_text(encoding="utf-8-sig").splitlines(), delimiter="\t", restval="")
        if not set(COLUMNS) <= set(rows.fieldnames or ()):
            raise InputError(f"{args.sources} needs the columns {', '.join(COLUMNS)}")
        for row in rows:
            if not args.only_held_out or any(file.startswith(f"{row['name']}/") for file in held_out):
                fetch(row, args.remote, args.output, lambda file: (file in held_out) == args.only_held_out)
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
