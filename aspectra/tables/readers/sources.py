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
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from aspectra.errors import AspectraError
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
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# With more Latin code pages to choose from, the one curly quote in an English file is often misjudged.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1252", "cp1251", "cp932", "cp949", "gb18030")
_BLOCK = 1 << 15
_BEYOND_ASCII = re.compile(rb"[\x00\x80-\xff]")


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


class Source:
    """One input. A pipe is copied to a temporary file, so that it can be checked before the model reads it."""

    def __init__(self, name: str, encoding: str | None = None) -> None:
        self.name = "standard input" if name == STDIN else name
        self.suffix = suffix_of(name)
        self._path, self._given_encoding = Path(name), encoding
        if name == STDIN:
            self._copy(sys.stdin.buffer)
        elif not self._path.is_file():
            with self._path.open("rb") as pipe:
                self._copy(pipe)
        self._stamp = self._current_stamp()

    def _current_stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns

    def check_unchanged(self) -> None:
        """A run reads its input several times, and pairs the readings row by row."""
        if self._current_stamp() != self._stamp:
            raise AspectraError("the file changed while it was being read. Run the command again.")

    def _copy(self, pipe: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="aspectra-", delete=False) as copy:
            self._path = Path(copy.name)
            weakref.finalize(self, self._path.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, copy)

    def open_bytes(self) -> IO[bytes]:
        with self._path.open("rb") as file:
            start = file.read(8)
        opener = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), open)
        return opener(self._path, "rb")

    def open_text(self) -> IO[str]:
        """The text with its line ends as they are."""
        return io.TextIOWrapper(self.open_bytes(), self.encoding, newline="")

    @cached_property
    def encoding(self) -> str:
        """As given, or as chardet judges the first stretch that is not plain ASCII, however far in that lies."""
        import chardet

        if self._given_encoding:
            try:
                "a".encode(self._given_encoding)
            except LookupError:
                raise AspectraError(f"{self._given_encoding!r} is not an encoding. Try utf-8 or cp1252.") from None
            return self._given_encoding
        with self.open_bytes() as file:
            sample = next(filter(_BEYOND_ASCII.search, iter(lambda: file.read(_BLOCK), b"")), b"") + file.read(_BLOCK)
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise AspectraError("this is not text, a workbook or Parquet. If it is text, give its --encoding.")
        return encoding
