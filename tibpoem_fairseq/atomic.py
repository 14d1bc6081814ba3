"""Outputs that appear whole or not at all, and never in place of something of the user's."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from .errors import InputError

MANIFEST = ".tibpoem-files"  # lists what we put in a folder, so that we replace nothing else
_PARTIAL, _LOCK, _STARTED = ".partial-", ".tibpoem-lock", ".tibpoem-started"


def _clear_abandoned(parent: Path) -> None:
    """A run that was killed outright left its folder, and its lock went with it."""
    for started in parent.glob(f"{_PARTIAL}*/{_STARTED}"):
        folder = started.parent
        with suppress(OSError):  # which includes a lock that is held
            FileLock(folder / _LOCK, blocking=False).acquire().lock.release()
            if not ((folder / "old").exists() and (folder / "new").exists()):  # else it has the only copy of both
                shutil.rmtree(folder)


@contextmanager
def scratch_beside(destination: Path) -> Iterator[Path]:
    """A folder on the same disk, which this run removes or, if it is killed, the next."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(destination.parent)
    with tempfile.TemporaryDirectory(prefix=_PARTIAL, dir=destination.parent) as folder, ExitStack() as held:
        with suppress(OSError, NotImplementedError):  # some network disks have no locks
            held.enter_context(FileLock(Path(folder, _LOCK)))
            Path(folder, _STARTED).touch()
        yield Path(folder)


def _refuse_inputs(destination: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if path.resolve().is_relative_to(destination) or (
            destination.exists() and path.exists() and path.samefile(destination)
        ):
            raise InputError(f"writing {destination} would overwrite the input {path}")


@contextmanager
def new_file(destination: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a path to write; it becomes `destination` only if the block succeeds."""
    if destination.is_dir():
        raise InputError(f"{destination} is a folder; name a file to write")
    if destination.exists() and not destination.is_file():  # a pipe or a device cannot be replaced
        yield destination
        return
    destination = destination.resolve()
    _refuse_inputs(destination, inputs)
    with scratch_beside(destination) as staging:
        yield staging / destination.name
        (staging / destination.name).replace(destination)


def _contents(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")} - {MANIFEST}


def check_replaceable(destination: Path, inputs: Iterable[Path] = ()) -> None:
    _refuse_inputs(destination.resolve(), inputs)
    if not destination.exists():
        return
    if not destination.is_dir():
        raise InputError(f"{destination} is a file; name a folder to write")
    manifest = destination / MANIFEST
    ours = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.is_file() else set()
    if foreign := sorted(_contents(destination) - ours):
        raise InputError(
            f"{destination} holds files that tibpoem did not make, such as {foreign[0]}; name another folder"
        )


@contextmanager
def new_folder(destination: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a folder to fill; it becomes `destination` only if the block succeeds."""
    destination = destination.resolve()
    check_replaceable(destination, inputs)
    with scratch_beside(destination) as staging:
        fresh = staging / "new"
        fresh.mkdir()
        yield fresh
        (fresh / MANIFEST).write_text("\n".join(sorted(_contents(fresh))) + "\n", encoding="utf-8")
        check_replaceable(destination)  # the block may have run for hours
        if destination.exists():
            shutil.move(destination, staging / "old")
        fresh.replace(destination)
