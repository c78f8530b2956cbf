"""The format of topics files and synonym files: a line `name: term, another term` for each name."""

import csv
import re
from collections.abc import Iterable, Mapping

from aspectra.errors import AspectraError

_LINE = re.compile(r'(?:[-*•] +)?(?:"(?P<quoted>(?:[^"]|"")*)"\s*|(?P<name>[^:]*))(?P<colon>:|$)(?P<terms>.*)')
_LONGEST_LINE = 100_000


def parse_name_lists(text: str, source: object, needs_terms: bool = False) -> dict[str, list[str]]:
    """Blank lines, and lines that start with `#`, are skipped. Double quotes keep a comma or a colon in its term."""
    lists: dict[str, list[str]] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if len(line) > _LONGEST_LINE:
            raise AspectraError(f"{source}, line {number} has over {_LONGEST_LINE:,} characters.")
        parts = _LINE.fullmatch(line)
        name = parts and (parts["name"] or (parts["quoted"] or "").replace('""', '"')).strip()
        if not (parts and name) or (needs_terms and not parts["colon"]):
            raise AspectraError(f"{source}, line {number}: expected 'name: term, another term', found {line[:80]!r}.")
        terms = next(csv.reader([parts["terms"].strip()], skipinitialspace=True), [])
        lists.setdefault(name, []).extend(filter(None, map(str.strip, terms)))
    return lists


def format_name_lists(lists: Mapping[str, Iterable[str]]) -> str:
    """The text that `parse_name_lists` reads back."""
    lines = (
        ": ".join(filter(None, (_quoted(name, r'[:",]|^[-*•#{[]'), ", ".join(_quoted(t, '[,"]') for t in terms))))
        for name, terms in lists.items()
    )
    return "".join(f"{line}\n" for line in lines)


def _quoted(term: str, special: str) -> str:
    term = " ".join(term.split())
    return '"' + term.replace('"', '""') + '"' if re.search(special, term) else term
