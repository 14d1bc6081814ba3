"""The documents in files, folders and archives, in a fixed order."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from . import limits
from .archives import Unpacker, is_archive, is_hidden, is_wanted
from .entries import Document, Entry, Failure, Skipped
from .text import is_plain


def list_files(paths: Sequence[Path]) -> list[tuple[str, Path | None]]:
    """Each file's name relative to what the paths have in common, and its path unless it is of no known kind."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
    absolute = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in absolute]))
    files: dict[Path, bool] = {}
    for path in absolute:
        if not path.is_dir():
            files[path] = True
            continue
        unreadable: list[OSError] = []
        found = [Path(folder, name) for folder, _, names in os.walk(path, onerror=unreadable.append) for name in names]
        for file in sorted(found):
            if not is_hidden(file.relative_to(path).as_posix()):
                files.setdefault(file, is_wanted(file.name) and (file.is_file() or not file.exists()))
        files |= {Path(error.filename): True for error in unreadable}  # so that each is named when it fails to open
    names = (os.fsencode(file.relative_to(root).as_posix()).decode(errors="replace") for file in files)
    return [(name, file if wanted else None) for name, (file, wanted) in zip(names, files.items(), strict=True)]


def entries(source: str, path: Path | None) -> Iterator[Entry]:
    if path is None:
        yield Skipped(source)
        return
    try:
        size = path.stat().st_size
        if is_archive(source):
            with path.open("rb") as file:
                yield from Unpacker(size).entries(source, file)
        else:
            limits.refuse_over(size, limits.TEXT_BYTES if is_plain(source) else limits.MEMBER_BYTES)
            yield Document(source, path)
    except InputError as error:
        yield Failure(source, str(error))
    except OSError as error:
        yield Failure(source, error.strerror or str(error))
