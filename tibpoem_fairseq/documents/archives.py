"""The documents in an archive. Nothing is unpacked to disk."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO, Any

from ..errors import InputError
from . import limits
from .entries import Document, Entry, Failure, Skipped
from .text import DOCUMENT_SUFFIXES, suffix_of

_COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TARS = (".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_TARS, *_COMPRESSED))


def is_hidden(name: str) -> bool:
    """Also what Word and macOS leave beside a document."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)


def is_wanted(name: str) -> bool:
    return (suffix_of(name) in DOCUMENT_SUFFIXES or is_archive(name)) and not is_hidden(name)


class _TarHeader(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, *args: Any, **kwargs: Any) -> Any:
        header = super().frombuf(*args, **kwargs)
        if not header.isfile():  # tarfile reads a long name or an extended header whole
            limits.refuse_over(header.size, limits.MB, "one of its headers is")
        return header


class Unpacker:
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
        if not is_wanted(name):
            return None
        try:
            limits.refuse_over(size, limits.MEMBER_BYTES, "unpacked, it is")
            return open_member().read(size)
        except Exception as error:
            return str(error)

    def entries(self, source: str, file: IO[bytes], depth: int = 1) -> Iterator[Entry]:
        if depth > limits.NESTING:
            yield Failure(source, f"archives are nested deeper than the limit of {limits.NESTING}")
            return
        try:
            for name, content in self._members(source, file):
                member = f"{source}/{PurePosixPath(name)}"
                if content is None:
                    yield from [] if is_hidden(name) else [Skipped(member)]
                elif isinstance(content, str):
                    yield Failure(member, content)
                elif is_archive(name):
                    yield from self.entries(member, BytesIO(content), depth + 1)
                else:
                    yield Document(member, content)
        except InputError:
            raise
        except Exception as error:  # the readers raise a dozen kinds for a damaged file
            yield Failure(source, f"the archive is damaged or cut short: {error}")
