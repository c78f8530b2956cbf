"""Scores for which spans need only overlap: corpora disagree on where a term ends."""

from collections.abc import Iterable, Sequence

from aspectra.evaluation.matching import Counts, Key, PerText, Span, key_of, triplet_keys
from aspectra.schema import Label, Triplet


def loose_hits(gold: Iterable[Label | Triplet], predicted: Sequence[Label | Triplet]) -> list[bool]:
    """Whether each prediction has the sentiment of a gold triplet, and overlaps both its terms.

    A gold triplet answers one prediction only: an exact one if there is one, else the first.
    """
    wanted, keys = triplet_keys(gold), [key_of(triplet) for triplet in predicted]
    open_keys = sorted((key for key in wanted - set(keys) if key.aspect), key=lambda key: key.pair)
    hits = []
    for key in keys:
        match = key if key in wanted else next((other for other in open_keys if _alike(key, other)), None)
        wanted.discard(key)
        if match in open_keys:
            open_keys.remove(match)
        hits.append(match is not None)
    return hits


def count_loose(gold: PerText, predicted: PerText) -> Counts:
    correct = sum(sum(loose_hits(labels, found)) for labels, found in zip(gold, predicted, strict=True))
    return Counts(correct, sum(map(len, predicted)), sum(len(triplet_keys(labels)) for labels in gold))


def _alike(a: Key, b: Key) -> bool:
    return a.sentiment == b.sentiment and _overlap(a.aspect, b.aspect) and _overlap(a.opinion, b.opinion)


def _overlap(a: Span | None, b: Span | None) -> bool:
    return a is not None and b is not None and a[0] < b[1] and b[0] < a[1]
