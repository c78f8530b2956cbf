"""From the names that a user typed to bytes and text that can be read more than once."""

import bz2
import glob
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Any

from aspectra.errors import AspectraError, parameter
from aspectra.tables.readers.table import Format

STDIN = "-"
SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "excel"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".json": "json",
    ".parquet": "parquet",
    ".txt": "text",
}
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# With more Latin code pages to choose from, the one curly quote in an English file is often misjudged.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp932", "cp949", "gb18030")
_BLOCK = 1 << 15
_UNPACKED_BLOCKS = 1 << 10  # A small compressed file can unpack without end, so only its first 32 MB are searched.


def suffix_of(name: str) -> str:
    """The extension in lower case, looking past that of a compressed file."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def expand(inputs: Sequence[str]) -> list[str]:
    """The files that names, folders and patterns stand for, each once, in the order given."""
    files: dict[Path, str] = {}
    for name in inputs:
        path = Path(name).expanduser()
        if name == STDIN or (path.exists() and not path.is_dir()):
            matches = [name if name == STDIN else str(path)]
        elif path.is_dir():
            visible = path.glob("[!._~]*")
            matches = sorted(str(file) for file in visible if file.is_file() and suffix_of(file.name) in SUFFIXES)
        else:
            matches = sorted(file for file in glob.glob(str(path), recursive=True) if Path(file).is_file())  # noqa: PTH207
        if not matches:
            raise AspectraError(f"{name}: {'no table in this folder' if path.is_dir() else 'no such file'}.")
        for match in matches:
            files.setdefault(Path(match).resolve(), match)
    return list(files.values())


class _Reader(io.RawIOBase):
    """One of several readers of an open file, each with a position of its own."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


class Source:
    """One input. A pipe is copied to a temporary file, so that it can be checked before the model reads it."""

    def __init__(self, name: str, encoding: str | None = None) -> None:
        self.name = "standard input" if name == STDIN else name
        self.suffix = suffix_of(name)
        self._path, self._given_encoding = Path(name), encoding
        self._copy: IO[bytes] | None = None
        if name == STDIN:
            self._copy = self._copied(sys.stdin.buffer)
        elif not self._path.is_file():
            with self._path.open("rb") as pipe:
                self._copy = self._copied(pipe)
        self._stamp = self._current_stamp()

    def _current_stamp(self) -> tuple[int, int] | None:
        if self._copy:
            return None
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def check_unchanged(self) -> None:
        """A run reads its input several times, and pairs the readings row by row."""
        if self._current_stamp() != self._stamp:
            raise AspectraError("the file changed while it was being read. Run the command again.")

    def _copied(self, pipe: IO[bytes]) -> IO[bytes]:
        """A file without a name, which the system removes however the process ends."""
        try:
            with ExitStack() as stack:
                copy = stack.enter_context(tempfile.TemporaryFile(prefix="aspectra-"))
                shutil.copyfileobj(pipe, copy)
                copy.flush()
                weakref.finalize(self, stack.pop_all().close)
        except OSError as error:
            raise AspectraError(
                f"{self.name} cannot be copied to the temporary folder {tempfile.tempdir or ''} ({error.strerror}). "
                "Make room there, set TMPDIR to another folder, or name a file."
            ) from None
        return copy

    @cached_property
    def _decompressor(self) -> Callable[..., Any] | None:
        with self._open_raw() as file:
            start = file.read(10)
        return next((opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, start)), None)

    def _open_raw(self) -> IO[bytes]:
        return io.BufferedReader(_Reader(self._copy)) if self._copy else self._path.open("rb")

    def open_bytes(self) -> IO[bytes]:
        if not self._decompressor:
            return self._open_raw()
        return self._decompressor(self._open_raw() if self._copy else self._path, "rb")

    def open_text(self) -> IO[str]:
        """The text with its line ends as they are."""
        return io.TextIOWrapper(self.open_bytes(), self.encoding, newline="")

    @cached_property
    def encoding(self) -> str:
        """As given, or as chardet judges the first stretch that is not plain ASCII."""
        import chardet

        if self._given_encoding:
            try:
                "a".encode(self._given_encoding)
            except LookupError:
                raise AspectraError(f"{self._given_encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
            return self._given_encoding
        with self.open_bytes() as file:
            blocks = islice(iter(lambda: file.read(_BLOCK), b""), _UNPACKED_BLOCKS if self._decompressor else None)
            sample = next((block + file.read(_BLOCK) for block in blocks if not block.isascii() or 0 in block), b"")
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise AspectraError(
                f"this is not text, a workbook or Parquet. If it is text, give its {parameter('encoding')}."
            )
        return encoding
