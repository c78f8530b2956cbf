"""Outputs that appear whole or not at all, and never in an input's place."""

import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from aspectra.errors import AspectraError
from aspectra.tables.readers.sources import STDIN, expand


def _is_input(path: Path, inputs: Sequence[str]) -> bool:
    for name in expand(inputs):
        with suppress(OSError):  # The output does not exist yet, or standard input is no file.
            if os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()) if name == STDIN else Path(name).stat()):
                return True
    return False


@contextmanager
def atomic_output(path: str | Path, inputs: Sequence[str] = (), folder: bool = False) -> Iterator[Path]:
    """Give a hidden path beside `path`, which takes its name if the block ends without an error.

    Enter it before the work, so that an output that cannot be written is refused at once. `inputs` are names or
    patterns as `open_reviews` takes them. An older file is replaced; a folder that holds anything is not.
    """
    target = Path(path).expanduser().resolve()
    if _is_input(target, inputs):
        raise AspectraError(f"{path} is an input, and is never overwritten. Name another output.")
    if target.exists() and not (target.is_dir() and not any(target.iterdir()) if folder else target.is_file()):
        raise AspectraError(
            f"{path} exists and is not {'an empty folder' if folder else 'a file'}. Name another output."
        )
    # What a write puts beside its output starts with the same name, so the next write finds what a killed one left.
    stem = f".aspectra-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}"
    with _only_writer(path, target.with_name(f"{stem}.lock")):
        for abandoned in target.parent.glob(f"{stem}-*.tmp"):
            _remove(abandoned)
        temporary = target.with_name(f"{stem}-{secrets.token_hex(6)}.tmp")
        try:
            yield temporary
            _publish(temporary, target, folder)
        finally:
            _remove(temporary)


@contextmanager
def _only_writer(output: str | Path, lock: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        lock.touch()  # FileLock would take some folders that refuse a file for locked ones.
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise AspectraError(f"Another run is writing {output}. Wait for it, or name another output.") from None
    except OSError as error:
        raise AspectraError(f"{output} cannot be written: {error.strerror}.") from None
    try:
        with held:
            yield
    finally:
        lock.unlink(missing_ok=True)


def _publish(temporary: Path, target: Path, folder: bool) -> None:
    if folder and target.exists():  # It may be a mounted volume, which cannot be replaced.
        for part in sorted(temporary.iterdir()):
            shutil.move(part, target)
    else:
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
