"""The triplets found so far in a run, kept on disk so that the run can go on after a stop."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from aspectra.errors import AspectraError, parameter
from aspectra.schema import Triplet

_MARK = b"Unfinished run of aspectra extract: "


class Journal:
    """A first line that identifies the run, then a line of triplets for each review, in order."""

    def __init__(self, file: IO[bytes], done: int) -> None:
        self._file, self.done = file, done

    def append(self, triplets: list[Triplet]) -> None:
        self._file.write(json.dumps(triplets).encode() + b"\n")
        self._file.flush()
        self.done += 1

    def __iter__(self) -> Iterator[list[Triplet]]:
        self._file.seek(0)
        return map(json.loads, islice(self._file, 1, None))


def _whole_lines(file: IO[bytes]) -> Iterator[bytes]:
    """The lines up to one that a kill or a power cut left unfinished."""
    for line in file:
        try:
            json.loads(line.removeprefix(_MARK))
        except ValueError:
            return
        if line.endswith(b"\n"):
            yield line


def _recover(path: Path, run: dict[str, Any], resume: bool) -> tuple[int, int]:
    """How many reviews an earlier run finished, and the bytes that they take."""
    if not path.exists():
        return 0, 0
    with path.open("rb") as file:
        if not _MARK.startswith(file.read(len(_MARK))):
            raise AspectraError(f"{path} is in the way: this run keeps its progress under that name. Move it.")
        file.seek(0)
        lines = _whole_lines(file)
        header = next(lines, b"")
        done, size = 0, len(header)
        for line in lines:
            done, size = done + 1, size + len(line)
    if not (resume and done):
        return 0, 0
    earlier = json.loads(header.removeprefix(_MARK))
    if changed := [key for key in run if earlier.get(key) != run[key]]:
        raise AspectraError(
            f"{path} holds {done:,} reviews of an unfinished run that differs in its {' and '.join(changed)}. "
            f"Repeat that run to finish it, or give {parameter('resume', False)} to discard it."
        )
    return done, size


@contextmanager
def open_journal(output: str | Path, run: dict[str, Any], resume: bool = True) -> Iterator[Journal]:
    """Continue or start `OUTPUT.partial`, and delete it once the block ends without an error.

    `run` holds all that the triplets depend on. An unfinished run that differs in it is never continued. Enter this
    inside the output's `atomic_output`, which keeps a second run out.
    """
    target = Path(output).expanduser().resolve()
    path = target.with_name(f"{target.name}.partial")
    done, size = _recover(path, run, resume)
    file, finished = path.open("a+b"), False
    journal = Journal(file, done)
    try:
        with file:
            file.truncate(size)
            if not size:
                file.write(_MARK + json.dumps(run).encode() + b"\n")
            yield journal
        finished = True
    finally:
        if finished or not journal.done:
            path.unlink(missing_ok=True)
