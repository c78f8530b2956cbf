"""Which mention of a term a label means, when it gives no offsets."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from aspectra.schema import Span
from aspectra.text.mentions import Mentions, name_words
from aspectra.text.offsets import overlap
from aspectra.text.sentences import split_sentences
from aspectra.text.words import WORD

Pair = tuple[Span | None, Span | None]  # An aspect and an opinion.

_CLAUSE_BREAK = re.compile(r"[,;:.!?()]|\s[-–—]+\s|\b(and|but|though|although|while|whereas)\b", re.IGNORECASE)
_MOST_PAIRS = 10_000  # With more ways to pair the mentions, nothing settles which one is meant.


class Drafted(NamedTuple):
    """Where the model found a point. The row may have been edited or copied since, so this is only a hint."""

    sentence: Span | None = None
    aspect: Span | None = None
    opinion: Span | None = None

    def __str__(self) -> str:
        return " ".join(f"{span[0]}:{span[1]}" if span else "none" for span in self)

    @classmethod
    def read(cls, cell: str) -> "Drafted":
        spans = (re.fullmatch(r"(\d{1,9}):(\d{1,9})", part) for part in cell.split()[:3])
        return cls(*((int(span[1]), int(span[2])) if span else None for span in spans))


def mentions(text: str, term: str, within: Sequence[Span] = ()) -> list[Span]:
    """The term as typed, else with other case, spacing or quotes, else inside a word ("rice" in "price").

    A mention inside one of the spans `within` goes before any that is outside them.
    """

    def found(pattern: str) -> list[Span]:
        return [(match.start(), match.start() + len(term)) for match in re.finditer(pattern, text)]

    typed = found(rf"(?<!\w)(?={re.escape(term)}(?!\w))")
    if spans := inside(typed, within) if within else typed:
        return spans
    alike = Mentions(text).find(term) if name_words(term) else []
    parts = found(f"(?={re.escape(term)})")
    return inside(alike, within) or typed or alike or inside(parts, within) or parts


def inside(spans: Sequence[Span | None], places: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span and any(start <= span[0] and span[1] <= end for start, end in places)]


def sentence_places(text: str, sentence: str, drafted: Drafted) -> list[Span]:
    """Where a row's `sentence` stands. It may be any piece of the text."""
    places = mentions(text, sentence) if sentence else []
    return [drafted.sentence] if drafted.sentence and drafted.sentence in places else places


def partner_sentences(text: str, within: Sequence[Span], *terms: Sequence[Span | None]) -> list[Span]:
    """Where the other term is, if a row's `sentence` holds only one of the two: it may be in another sentence's row."""
    outside = [spans for spans in terms if not inside(spans, within)]
    if len(outside) != 1:
        return []
    homes = [sentence for sentence in _sentences(text) if inside(outside[0], [sentence])]
    return [] if any(overlap(home, span) for home in homes for span in within) else homes


def likeliest_pairs(
    text: str, aspects: Sequence[Span | None], opinions: Sequence[Span | None], drafted: Drafted
) -> list[Pair]:
    """The ways to pair the mentions that the rest of the label leaves open: one, if it settles them."""
    untouched = drafted.aspect, drafted.opinion
    if untouched[0] in aspects and untouched[1] in opinions:
        return [untouched]
    if len(aspects) * len(opinions) > _MOST_PAIRS:
        return [(aspects[0], opinions[0]), (aspects[-1], opinions[-1])]
    pairs = list(product(aspects, opinions))
    if len(pairs) > 1 and aspects[0] and opinions[0]:
        pairs = _by_partner(text, pairs)
    return _least(pairs, lambda pair: (pair[0] != drafted.aspect) + (pair[1] != drafted.opinion))


def _by_partner(text: str, pairs: list[Any]) -> list[Pair]:
    """Two terms belong together in one sentence, and within it in one clause and close to each other."""
    spans = _sentences(text)

    def sentences(pair: tuple[Span, Span]) -> set[int]:
        return {bisect_right(spans, start, key=lambda span: span[0]) for start, _ in pair}

    def between(pair: tuple[Span, Span]) -> str:
        return text[min(pair)[1] : max(pair)[0]]

    pairs = _least(pairs, lambda pair: (min(pair)[1] > max(pair)[0], len(sentences(pair))))
    in_one_clause = [pair for pair in pairs if not _CLAUSE_BREAK.search(between(pair))]
    if not in_one_clause or len(set().union(*map(sentences, pairs))) > 1:
        return pairs
    return _least(in_one_clause, lambda pair: len(WORD.findall(between(pair))))


@lru_cache(maxsize=1)
def _sentences(text: str) -> Sequence[Span]:
    return split_sentences(text)


def _least(pairs: list[Any], cost: Callable[[Any], Any]) -> list[Any]:
    lowest = min(map(cost, pairs))
    return [pair for pair in pairs if cost(pair) == lowest]
