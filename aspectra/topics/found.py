"""Finds the topics of a collection: the rows that its points' many fine topic names are counted in.

All that it needs is in saved results, so they give the same topics as a fresh run.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aspectra.schema import OVERALL
from aspectra.topics.families import family_of
from aspectra.topics.vectors import Embed

FEWEST_TOPICS, MOST_TOPICS = 10, 29  # Beside `overall`.
MOST_USES = 50_000  # Of the commonest; the caller need pass no more.
_MOST_NAMES, _MOST_ASPECTS = 1_000, 100


@dataclass(frozen=True)
class Settings:
    """Chosen on dev data by benchmarks/tune_topics.py. A likeness is a cosine."""

    twin_likeness: float = 0.8  # Two names that are so alike are one topic.
    joining_likeness: float = 0.6  # A name that is too rare for a row joins a topic that is so alike.
    naming_likeness: float = 0.5  # A name that is so like an aspect already names it.
    most_named_share: float = 0.3  # An aspect with more of its points under such names needs no topic of its own.
    most_overall_share: float = 0.15  # An aspect with more verdicts on the whole is the product itself.
    least_aspect_share: float = 0.004  # Of all points, for an aspect to be a topic.
    praise_weight: float = 0.3  # Beside 1 for a complaint, in choosing the topics.


SETTINGS = Settings()


class Use(NamedTuple):
    """How many reviews have a point with this topic name and this aspect, and how many of them complain."""

    name: str
    aspect: str  # One lower-case spelling for all its forms, or "" for none.
    reviews: int
    complaints: int


class FoundTopics(NamedTuple):
    by_aspect: Mapping[str, str]
    by_family: Mapping[str, str]

    def topic_of(self, name: str, aspect: str) -> str | None:
        """None for a point that belongs to none of the topics."""
        if name.lower() == OVERALL:
            return OVERALL
        return self.by_aspect.get(aspect) or self.by_family.get(family_of(name.lower()))


def find_topics(uses: Iterable[Use], embed: Embed, settings: Settings = SETTINGS) -> FoundTopics:
    """The result does not depend on the order of `uses`."""
    uses = sorted(uses)
    aspects = _own_aspects(uses, embed, settings)
    weights: dict[str, Counter[str]] = defaultdict(Counter)  # Of each family's names.
    reviews: Counter[str] = Counter()
    for use in uses:
        if use.name.lower() != OVERALL:
            name = use.aspect if use.aspect in aspects else use.name
            weight = use.complaints + settings.praise_weight * (use.reviews - use.complaints)
            weights[family_of(name.lower())][name] += weight  # type: ignore[assignment]
            reviews[family_of(name.lower())] += use.reviews
    families = sorted(weights, key=lambda family: (-weights[family].total(), family))[:_MOST_NAMES]
    if not families:
        return FoundTopics({}, {})
    names = [_row_name(family, weights[family]) for family in families]
    vectors = embed(names)
    likeness = vectors @ vectors.T
    leaders = _leaders(likeness, settings.twin_likeness)
    sizes = np.bincount(leaders, [weights[family].total() for family in families])
    seen = np.bincount(leaders, [reviews[family] for family in families])
    ranked = sorted(set(leaders), key=lambda i: (-sizes[i], i))
    rows = [i for rank, i in enumerate(ranked) if rank < FEWEST_TOPICS or seen[i] > 1][:MOST_TOPICS]
    by_family = {}
    for i, family in enumerate(families):
        row = leaders[i] if leaders[i] in rows else rows[likeness[i, rows].argmax()]
        if row == leaders[i] or likeness[i, row] >= settings.joining_likeness:
            by_family[family] = names[row]
    return FoundTopics({a: by_family[family_of(a)] for a in aspects if family_of(a) in by_family}, by_family)


def _own_aspects(uses: list[Use], embed: Embed, settings: Settings) -> set[str]:
    """The frequent aspects that the model has no topic name for, such as "shuffle" in a music app."""
    by_aspect: dict[str, Counter[str]] = defaultdict(Counter)
    for use in uses:
        by_aspect[use.aspect][use.name.lower()] += use.reviews
    least = max(3, settings.least_aspect_share * sum(use.reviews for use in uses))
    frequent = [
        aspect
        for aspect, names in by_aspect.items()
        if aspect and names.total() >= least and names[OVERALL] <= settings.most_overall_share * names.total()
    ]
    frequent = sorted(frequent, key=lambda aspect: -by_aspect[aspect].total())[:_MOST_ASPECTS]
    usual = {aspect: dict(by_aspect[aspect].most_common(20)) for aspect in frequent}
    texts = sorted({text for aspect, names in usual.items() for text in (aspect, *names)})
    vectors = dict(zip(texts, embed(texts), strict=True)) if texts else {}

    def is_named(aspect: str) -> bool:
        alike = (
            count
            for name, count in usual[aspect].items()
            if name != aspect and vectors[name] @ vectors[aspect] >= settings.naming_likeness
        )
        return sum(alike) > settings.most_named_share * sum(usual[aspect].values())

    return {aspect for aspect in frequent if not is_named(aspect)}


def _row_name(family: str, weights: Counter[str]) -> str:
    """The usual name if it covers most of the family's points, else the general one."""
    [(name, weight)] = weights.most_common(1)
    return name if weight >= 0.7 * weights.total() else family


def _leaders(likeness: np.ndarray, least: float) -> list[int]:
    """For each name, commonest first: itself, or the likest earlier leader if that is at least so alike."""
    leaders, distinct = [0], [0]
    for i in range(1, len(likeness)):
        nearest = distinct[likeness[i, distinct].argmax()]
        leaders.append(nearest if likeness[i, nearest] >= least else i)
        distinct += [i] * (leaders[i] == i)
    return leaders
