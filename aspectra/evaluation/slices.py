"""Triplet scores on the hard cases: distant terms and rare terms (RLI, Eq. 9), and overlaps (MOASTE, Tables 6, 7).

Gold and predicted triplets are put in a slice by the same rule, so each slice has a precision as well as a recall.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from aspectra.evaluation.matching import Key, PerText, count_matches, paired_keys, triplet_keys, whole_triplet
from aspectra.schema import Example, Span
from aspectra.text.words import WORD, content_key

# Each slice's counts and scores.
Slices = dict[str, dict[str, float]]

# Each bucket's upper limit, included.
DISTANCES = {"0 to 0.3": 0.3, "0.3 to 0.6": 0.6, "over 0.6": 1.0}
FREQUENCIES = {"0": 0.0, "1 to 5": 5, "over 5": float("inf")}
OVERLAPS = ("overlapped", "aspect_overlapped", "opinion_overlapped", "multi_overlap")

# The names of the slices that a triplet of one text is in.
_Rule = Callable[[Key], list[str]]


def distance_slices(examples: Sequence[Example], predicted: PerText) -> Slices:
    """By dis = |i_a - i_o| / n: the words between the two terms' starts, as a share of the text's words."""

    def rule_for(example: Example) -> _Rule:
        starts = [word.start() for word in WORD.finditer(example["text"])]

        def rule(key: Key) -> list[str]:
            if not (key.aspect and key.opinion):
                return []
            words_apart = abs(bisect_right(starts, key.aspect[0]) - bisect_right(starts, key.opinion[0]))
            return [_bucket(words_apart / max(len(starts), 1), DISTANCES)]

        return rule

    return _score_slices(DISTANCES, rule_for, examples, predicted)


def frequency_slices(examples: Sequence[Example], predicted: PerText, training: Iterable[Example]) -> Slices:
    """By fre = min(fre_a, fre_o): how often the rarer term is labelled in `training`, in the same role."""

    def form(example: Example, role: str, span: Span) -> tuple[str, str]:
        return role, content_key(example["text"][slice(*span)])

    seen = Counter(
        form(example, role, span)
        for example in training
        for role, span in {term for key in triplet_keys(example["triplets"]) for term in _terms(key)}
    )

    def rule_for(example: Example) -> _Rule:
        return lambda key: [_bucket(min(seen[form(example, *term)] for term in _terms(key)), FREQUENCIES)]

    return _score_slices(FREQUENCIES, rule_for, examples, predicted)


def overlap_slices(examples: Sequence[Example], predicted: PerText) -> Slices:
    """By the terms that gold triplets share. See `overlap_rule`."""
    return _score_slices(OVERLAPS, overlap_rule, examples, predicted)


def overlap_rule(example: Example) -> _Rule:
    """A term is shared if two or more of the text's gold triplets have exactly its span, in the same role.

    A triplet is aspect- or opinion-overlapped if that term is shared, and overlapped if either is. `multi_overlap`
    takes every triplet of a text in which some gold triplet shares both.
    """
    gold = triplet_keys(example["triplets"])
    uses = Counter(term for key in gold for term in _terms(key))

    def shared(key: Key) -> list[str]:
        return [f"{role}_overlapped" for role, span in _terms(key) if uses[role, span] > 1]

    multi = ["multi_overlap"] if any(len(shared(key)) == 2 for key in gold) else []
    return lambda key: (["overlapped", *names] if (names := shared(key)) else []) + multi


def _terms(key: Key) -> list[tuple[str, Span]]:
    return [(role, span) for role, span in (("aspect", key.aspect), ("opinion", key.opinion)) if span]


def _bucket(value: float, limits: dict[str, float]) -> str:
    return list(limits)[bisect_left(list(limits.values()), value)]


def _score_slices(
    names: Iterable[str], rule_for: Callable[[Example], _Rule], examples: Sequence[Example], predicted: PerText
) -> Slices:
    texts = paired_keys([example["triplets"] for example in examples], predicted)
    members: dict[str, list[tuple[set[Key], set[Key]]]] = {name: [] for name in names}
    for example, (gold, found) in zip(examples, texts, strict=True):
        rule = rule_for(example)
        slices_of = {key: rule(key) for key in filter(whole_triplet, gold | found)}
        for name, in_slice in members.items():
            keys = {key for key, slices in slices_of.items() if name in slices}
            in_slice.append((gold & keys, found & keys))
    counts = {name: count_matches(in_slice) for name, in_slice in members.items()}
    return {name: count.scores | count._asdict() for name, count in counts.items()}
