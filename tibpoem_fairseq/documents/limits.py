"""How much input is too much. `docs/formats.md` states these."""

from ..errors import InputError

MB = 2**20
TEXT_BYTES = 2048 * MB  # a plain text file on disk
MEMBER_BYTES = 256 * MB  # any other document, and any file inside an archive, unpacked
ARCHIVE_BYTES = 8192 * MB  # all that one archive unpacks to
ARCHIVE_RATIO = 1000  # and past 256 MB, how many times its own size
ARCHIVE_MEMBERS = 200_000
HTML_DEPTH = 20_000  # tags left open
NESTING = 3  # archives within archives
CHECKED_BYTES = 64 * MB  # a file for `check`
REQUEST_BYTES = 1 * MB  # a request to the page
TOPICS_BYTES = 4 * MB  # a topics or template file


def refuse_over(size: int, limit: int, what: str = "it is") -> None:
    if size > limit:
        raise InputError(f"{what} larger than the limit of {limit // MB:,} MB")
