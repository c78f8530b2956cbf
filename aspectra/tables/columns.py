"""Columns by name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from aspectra.errors import AspectraError

_TEXT_NAME = re.compile(
    r"((customer|user|guest|verified|full|review) ?)?(review|text|comment|feedback|body|content|sentence|verbatim)s?"
)


def _plain(name: str) -> str:
    return re.sub(r"[\s_.\-\ufeff]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def is_text_name(name: object, asked: str | None = None) -> bool:
    """Whether this is the name that the user asked for, or one that exports give to their reviews."""
    if not isinstance(name, str):
        return False
    return bool(_TEXT_NAME.fullmatch(_plain(name))) or (asked is not None and _plain(name) == _plain(asked))


def distinct_names(header: Iterable[object]) -> list[str]:
    """Name every column: the third is `column_3` if it has no name, and a second `note` is `note_2`."""
    given = ["" if cell is None else str(cell).strip("\ufeff").strip() for cell in header]
    reserved, names = set(given), dict[str, None]()
    copies: Counter[str] = Counter()
    for position, cell in enumerate(given, 1):
        name = base = cell or f"column_{position}"
        while name in names or (name != cell and name in reserved):
            copies[base] += 1
            name = f"{base}_{copies[base] + 1}"
        names[name] = None
    return list(names)


def listing(names: Sequence[str]) -> str:
    """Names for a one-line message."""
    shown = [repr(name if len(name) <= 60 else f"{name[:60]}...") for name in names[:30]]
    return ", ".join(shown) + (f" and {len(names) - 30} more" if len(names) > 30 else "")


def find_column(name: str, columns: Sequence[str], aliases: Mapping[str, str] | None = None) -> str:
    """The column of that name, or the only one whose name or alias differs from it just in case and spacing."""
    matches = [name] if name in columns else [column for column in columns if _plain(column) == _plain(name)]
    matches = matches or [column for alias, column in (aliases or {}).items() if _plain(alias) == _plain(name)]
    if len(matches) != 1:
        raise AspectraError(f"there is no column {name!r}. The columns are {listing(columns)}.")
    return matches[0]
