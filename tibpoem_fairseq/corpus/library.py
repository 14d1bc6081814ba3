"""The documents in files, folders and archives, in a fixed order. Nothing is unpacked to disk."""

import bz2
import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..errors import InputError
from . import limits
from .documents import DOCUMENT_SUFFIXES, is_plain, suffix_of

_COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TARS = (".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError)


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


def _is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_TARS, *_COMPRESSED))


def _is_hidden(name: str) -> bool:
    """Also what Word and macOS leave beside a document."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)


def _is_wanted(name: str) -> bool:
    return (suffix_of(name) in DOCUMENT_SUFFIXES or _is_archive(name)) and not _is_hidden(name)


class _TarHeader(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, *args: Any, **kwargs: Any) -> Any:
        header = super().frombuf(*args, **kwargs)
        if not header.isfile():  # tarfile reads a long name or an extended header whole
            limits.refuse_over(header.size, limits.MB, "one of its headers is")
        return header


class _Unpacker:
    """Reads one archive and those within it, against one allowance."""

    def __init__(self, packed_size: int) -> None:
        self.allowance = min(max(limits.ARCHIVE_RATIO * packed_size, limits.MEMBER_BYTES), limits.ARCHIVE_BYTES)
        self.unpacked = self.members = 0

    def _count(self, size: int) -> None:
        self.unpacked, self.members = self.unpacked + size, self.members + 1
        limits.refuse_over(self.unpacked, self.allowance, "unpacked, it is")
        if self.members > limits.ARCHIVE_MEMBERS:
            raise InputError(f"it holds more than the limit of {limits.ARCHIVE_MEMBERS:,} files")

    def _members(self, name: str, file: IO[bytes]) -> Iterator[tuple[str, bytes | str | None]]:
        """Each member's name with its bytes, the reason that it has none, or None if it is not wanted."""
        if name.lower().endswith(".zip"):
            with zipfile.ZipFile(file) as archive:
                for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                    if not entry.is_dir():
                        yield entry.filename, self._read(entry.filename, entry.file_size, lambda: archive.open(entry))  # noqa: B023
        elif name.lower().endswith(_TARS):
            with tarfile.open(fileobj=file, mode="r:*", tarinfo=_TarHeader) as tar:
                for item in tar:
                    if item.isfile():  # never links, which could name anything
                        yield item.name, self._read(item.name, item.size, lambda: tar.extractfile(item))  # noqa: B023
                    else:
                        self._count(0)
        else:
            data = _COMPRESSED[suffix_of(name)](file).read(limits.MEMBER_BYTES + 1)
            limits.refuse_over(len(data), limits.MEMBER_BYTES, "unpacked, it is")
            self._count(len(data))
            yield PurePosixPath(name).stem, data

    def _read(self, name: str, size: int, open_member: Any) -> bytes | str | None:
        self._count(size)
        if not _is_wanted(name):
            return None
        try:
            limits.refuse_over(size, limits.MEMBER_BYTES, "unpacked, it is")
            return open_member().read(size)
        except (InputError, *_DAMAGE) as error:
            return str(error)

    def entries(self, source: str, file: IO[bytes], depth: int = 1) -> Iterator[Entry]:
        if depth > limits.NESTING:
            yield Failure(source, f"archives are nested deeper than the limit of {limits.NESTING}")
            return
        try:
            for name, content in self._members(source, file):
                member = f"{source}/{PurePosixPath(name)}"
                if content is None:
                    yield from [] if _is_hidden(name) else [Skipped(member)]
                elif isinstance(content, str):
                    yield Failure(member, content)
                elif _is_archive(name):
                    yield from self.entries(member, BytesIO(content), depth + 1)
                else:
                    yield Document(member, content)
        except _DAMAGE as error:
            yield Failure(source, f"the archive is damaged or cut short: {error}")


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
            if not _is_hidden(file.relative_to(path).as_posix()):
                files.setdefault(file, _is_wanted(file.name) and (file.is_file() or not file.exists()))
        files |= {Path(error.filename): True for error in unreadable}  # so that each is named when it fails to open
    names = (os.fsencode(file.relative_to(root).as_posix()).decode(errors="replace") for file in files)
    return [(name, file if wanted else None) for name, (file, wanted) in zip(names, files.items(), strict=True)]


def entries(source: str, path: Path | None) -> Iterator[Entry]:
    if path is None:
        yield Skipped(source)
        return
    try:
        size = path.stat().st_size
        if _is_archive(source):
            with path.open("rb") as file:
                yield from _Unpacker(size).entries(source, file)
        else:
            limits.refuse_over(size, limits.TEXT_BYTES if is_plain(source) else limits.MEMBER_BYTES)
            yield Document(source, path)
    except InputError as error:
        yield Failure(source, str(error))
    except OSError as error:
        yield Failure(source, error.strerror or str(error))
