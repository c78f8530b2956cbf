"""Outputs that appear whole or not at all, and never in an input's place."""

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
    temporary = target.with_name(f".aspectra-{secrets.token_hex(6)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(exist_ok=False)
        temporary.unlink()  # Made again by the writer: a run that is killed before then leaves nothing.
    except OSError as error:
        raise AspectraError(f"{path} cannot be written: {error.strerror}.") from None
    try:
        yield temporary
        if folder and target.exists():  # It may be a mounted volume, which cannot be replaced.
            for part in sorted(temporary.iterdir()):
                shutil.move(part, target)
        else:
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
    finally:
        if temporary.is_dir():
            shutil.rmtree(temporary)
        temporary.unlink(missing_ok=True)
