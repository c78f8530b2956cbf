"""Columns by name, and the column of reviews by content."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from aspectra.errors import AspectraError
from aspectra.tables.readers.table import Record

_TEXT_NAME = re.compile(
    r"((customer|user|guest|verified|full|review) ?)?(review|text|comment|feedback|body|content|sentence|verbatim)s?"
)
# A run of letters between spaces, or two characters of a script that is written without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\W\d_]\S*")
_PROSE_WORDS = 3  # The fewest words in an average cell of prose.
_CLEAR_LEAD = 3  # A column with this many times the words of another is the review; the other is its title, say.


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
    names: list[str] = []
    for position, base in enumerate(given, 1):
        name, copy = base or f"column_{position}", 1
        while name in names or (name != base and name in given):
            copy += 1
            name = f"{base or f'column_{position}'}_{copy}"
        names.append(name)
    return names


def listing(names: Sequence[str]) -> str:
    """Names for a one-line message."""
    shown = [repr(name if len(name) <= 60 else f"{name[:60]}...") for name in names[:30]]
    return ", ".join(shown) + (f" and {len(names) - 30} more" if len(names) > 30 else "")


def find_column(name: str, columns: Sequence[str]) -> str:
    """The column of that name, or the only one that differs from it just in case and spacing."""
    matches = [name] if name in columns else [column for column in columns if _plain(column) == _plain(name)]
    if len(matches) != 1:
        raise AspectraError(f"there is no column {name!r}. The columns are {listing(columns)}.")
    return matches[0]


def find_text_column(columns: Sequence[str], sample: Sequence[Record]) -> str:
    """The column with by far the most words. A name settles a close call, but never makes ratings into reviews."""
    named = [column for column in columns if is_text_name(column) or is_text_name(column.rpartition(".")[2])]
    if len(columns) == 1 or not sample:
        return (named or columns)[0]
    words, prose = {}, []
    for column in columns:
        # Distinct cells: a product's description is long, but the same on each of its rows.
        cells = {cell for record in sample if isinstance(cell := record.get(column), str) and cell.strip()}
        count = sum(len(_WORD.findall(cell[:2000])) for cell in cells)
        if count and count >= _PROSE_WORDS * len(cells):
            prose.append(column)
        if column in prose or (column in named and (count or not any(record.get(column) for record in sample))):
            words[column] = count
    if not words:
        raise AspectraError(f"no column reads like reviews. Give --text-column, one of {listing(columns)}.")
    ranked = sorted(words, key=lambda column: -words[column])
    leaders = [column for column in ranked if words[column] * _CLEAR_LEAD >= words[ranked[0]]]
    if len(named_leaders := [column for column in leaders if column in named]) == 1:
        return named_leaders[0]
    # The owner's replies can be far longer than the reviews, and the first reviews can be empty.
    rivals = [column for column in ranked if column in named and (column in prose or not words[column])]
    candidates = list(dict.fromkeys(leaders + rivals))
    if len(candidates) > 1:
        raise AspectraError(f"several columns could hold the reviews. Give --text-column: {listing(candidates)}.")
    return candidates[0]
