"""Rows that are copies of an earlier review."""

import hashlib
import re
import sqlite3
from functools import lru_cache

from aspectra.tables import Review
from aspectra.tables.cells import as_text

_STOCK_WORDS = 5  # Many people write the same text of up to so many words, such as "Love it".
_UNIQUE_WORDS = 20  # No two people write the same text of so many words.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0eff\u3040-\u9fff]+")
_REVIEW_ID = re.compile(r"((review|comment|response|feedback|ticket) ?)?(id|uuid|guid|number|no|nr)")
# What can differ between two copies of a review: its place in an export, and what happened to it afterwards.
_INCIDENTAL = re.compile(
    r"(row|file|index|idx|line|#|n|column 1|unnamed: \d+|text|triplets|threshold|unread language|cells( .*)?)?"
    r"|(.* )?(page|position|rank|url|link|likes?|votes?|helpful\w*|thumbs|views|reply|replied|response"
    r"|scrap\w+|crawl\w*|export\w*|fetch\w*|retriev\w+|download\w*|collected|seen)( .*)?"
)


@lru_cache(maxsize=4096)
def _role(column: str) -> str:
    name = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\-]", " ", column).casefold().split())
    return "id" if _REVIEW_ID.fullmatch(name) else "incidental" if _INCIDENTAL.fullmatch(name) else "telling"


class Repeats:
    """A row repeats another if they have the same text and nothing tells them apart, such as an author or a date.

    The digests of the rows seen are in a temporary SQLite file, so memory stays flat.
    """

    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # SQLite deletes a file with no name, however the process ends.
        self._db.execute("CREATE TABLE seen (digest BLOB PRIMARY KEY) WITHOUT ROWID")

    def close(self) -> None:
        self._db.close()

    def is_repeat(self, review: Review) -> bool:
        """Whether an earlier call was given this review."""
        if (key := _key(review)) is None:
            return False
        digest = hashlib.blake2b(repr(key).encode(), digest_size=16).digest()
        return not self._db.execute("INSERT OR IGNORE INTO seen VALUES (?)", (digest,)).rowcount


def _key(review: Review) -> object:
    """Equal for copies. None where equal rows may well be different reviews."""
    words = _WORD.findall(" ".join(cell.passage for cell in review.passages).casefold())
    texts = {cell.column for cell in review.cells}
    values: dict[str, list[tuple[str, str]]] = {"id": [], "telling": []}
    for column, cell in review.record.items():
        if (role := _role(column)) in values and column not in texts and (value := as_text(cell).strip()):
            values[role].append((column, value))
    if not words or (len(words) <= _STOCK_WORDS and not values["id"]):
        return None
    # Scrapers number each row anew, so a long text is a copy under another id too.
    return " ".join(words), sorted(values["telling"]), sorted(values["id"]) if len(words) < _UNIQUE_WORDS else None
