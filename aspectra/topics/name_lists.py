"""The format of topics files and synonym files: a line `name: term, another term` for each name."""

import csv
import re
from collections.abc import Iterable, Mapping
from math import inf

from aspectra.errors import AspectraError

_BULLET = re.compile("[-*•] +")
_LINE = re.compile(
    rf'(?:{_BULLET.pattern})?(?:"(?P<quoted>(?:[^"]|"")*)"\s*|(?P<name>[^:]*))(?P<colon>:|$)(?P<terms>.*)'
)
_LONGEST_LINE = 100_000


def parse_name_lists(text: str, source: object, needs_terms: bool = False) -> dict[str, list[str]]:
    """Blank lines, and lines that start with `#`, are skipped. Double quotes keep a comma or a colon in its term.

    Terms may also be bullets, below a name that has only its colon or further in than a name, as in YAML.
    """
    lists: dict[str, list[str]] = {}
    terms_of_last: list[str] = []
    bullets_from = inf  # How far in a bullet must be, to be a term of the last name.
    for number, indented in enumerate(text.splitlines(), 1):
        if not (line := indented.strip()) or line.startswith("#"):
            continue
        if len(line) > _LONGEST_LINE:
            raise AspectraError(f"{source}, line {number} has over {_LONGEST_LINE:,} characters.")
        indent, bullet = len(indented) - len(indented.lstrip()), _BULLET.match(line)
        if bullet and indent >= bullets_from:
            terms_of_last += _terms(line[bullet.end() :])
            continue
        parts = _LINE.fullmatch(line)
        name = parts and (parts["name"] or (parts["quoted"] or "").replace('""', '"')).strip()
        if not (parts and name) or (needs_terms and not parts["colon"]):
            raise AspectraError(f"{source}, line {number}: expected 'name: term, another term', found {line[:80]!r}.")
        terms_of_last = lists.setdefault(name, [])
        terms_of_last += _terms(parts["terms"])
        bullets_from = indent if line.endswith(":") and not bullet else indent + 1
    return lists


def _terms(text: str) -> list[str]:
    return [term.strip() for term in next(csv.reader([text.strip()], skipinitialspace=True), []) if term.strip()]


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
