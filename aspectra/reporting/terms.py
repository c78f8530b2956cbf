"""Which aspect terms name the same thing: case, plurals and the user's synonyms."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

import simplemma

from aspectra.errors import AspectraError
from aspectra.text.files import read_text
from aspectra.topics.name_lists import parse_name_lists

Synonyms = Mapping[str, Iterable[str]]

# Plurals that name something other than their singular does.
_OWN_MEANING = {"chips", "customs", "glasses", "goods", "graphics", "greens", "premises", "shorts", "specs", "windows"}
# Plurals that do not end in "s", or that the dictionary takes for verbs.
_IRREGULAR = {"children": "child", "feet": "foot", "mice": "mouse", "teeth": "tooth", "men": "man", "women": "woman"}
_IRREGULAR |= {"leaves": "leaf", "lenses": "lens", "loaves": "loaf", "shelves": "shelf"}


def fold(term: str) -> str:
    """`term` without its differences of case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", term).lower().replace("’", "'").split())


@lru_cache(maxsize=4096)
def aspect_key(term: str) -> str:
    """What the spellings of an aspect have in common. It is for comparing, never for showing."""
    return " ".join(map(_singular, fold(term).casefold().replace("-", " ").split())) or term


def _singular(word: str) -> str:
    # Only what looks like a plural is looked up: the dictionary would also turn "seating" into "seat".
    if word in _IRREGULAR or word in _OWN_MEANING or len(word) < 3 or not word.endswith("s"):
        return _IRREGULAR.get(word, word)
    if simplemma.is_known(word, "en"):
        return simplemma.lemmatize(word, "en").casefold()
    return word[:-1] if len(word) > 3 and not word.endswith("ss") else word


def names_by_key(synonyms: Synonyms) -> dict[str, str]:
    """The user's name for each aspect key that `synonyms` covers."""
    names: dict[str, str] = {}
    for name, terms in synonyms.items():
        for term in (name, terms) if isinstance(terms, str) else (name, *terms):
            if (other := names.setdefault(aspect_key(term), name)) != name:
                raise AspectraError(f"The synonym {term!r} is under both {other!r} and {name!r}. Keep it under one.")
    return names


def read_synonyms(path: str | Path) -> dict[str, list[str]]:
    """Read lines such as `staff: waiter, server`. Blank lines, and lines that start with `#`, are skipped."""
    return parse_name_lists(read_text(path), path, needs_terms=True)
