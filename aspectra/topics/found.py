"""Finds the topics of a collection: the rows that its points' many fine topic names are counted in.

All that it needs is in saved results, so they give the same topics as a fresh run.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aspectra.schema import OVERALL
from aspectra.topics.families import family_of, members_of
from aspectra.topics.keywords import stems, words_with_stems
from aspectra.topics.vectors import Embed, common_part, unit

FEWEST_TOPICS, MOST_TOPICS = 10, 29  # Beside `overall`.
MOST_POINTS = 40_000  # A sample of this size is enough.
_MOST_NAMES, _MOST_KEYWORDS = 600, 60
_MOST_CHECKED, _CHECKED_POINTS = 80, 100  # Topics, and the points of each.
_LEAST_REVIEW_SHARE = 0.02
_PRAISE_WEIGHT = 0.3  # Beside 1 for a complaint, in choosing the topics.
_USUAL_SHARE = 0.7  # A spelling, or a family's member, with this share of the uses names them all.
_VAGUE = stems(
    """problem issue thing stuff experience product item time people person option one way day year month lot part job
    company place everything anything nothing something guy man woman lady star review point idea choice reason
    process feeling information solution level up check passenger customer user back member piece version"""
)
_QUALIFIER = re.compile(r"^(new|old|latest|last|recent|whole|other) (?=\w)")


class Settings(NamedTuple):
    """A likeness is a cosine. The shares of a word are of the points whose aspect ends in it."""

    twin_likeness: float  # Two names that are so alike are one topic.
    joining_likeness: float  # A name that is too rare for a row joins a topic that is so alike.
    least_worded_share: float  # Of a topic's points, that must say its name.
    trusted_share: float  # Of all points: a topic that is so large needs none to.
    least_word_share: float  # Of all points, for a word to be a topic.
    most_overall_share: float  # A word with more verdicts on the whole stands for the product itself.
    most_verdict_share: float  # And so does one with more of all such verdicts, if they are a fifth of its points.
    most_named_share: float  # With more points whose topic name holds the word, it needs no topic of its own.
    most_agreed_share: float  # Nor if more of its points have one and the same topic.


SETTINGS = Settings(0.7, 0.5, 0.08, 0.06, 0.005, 0.55, 0.025, 0.4, 0.6)  # From benchmarks/tune_topics.py.


class Point(NamedTuple):
    """In lower case. An aspect that is not named is ""."""

    review: int
    name: str  # Its default topic.
    aspect: str
    opinion: str
    complains: bool


class _Group(NamedTuple):
    """The points of one family of names."""

    family: str
    name: str
    weight: float
    points: list[Point]


class FoundTopics(NamedTuple):
    keywords: Mapping[str, str]  # For the stem of each word that is a topic of its own, that topic's name.
    rows: Mapping[str, str]  # For each family of names, the topic that it is counted in.
    guesses: frozenset[str] = frozenset()  # Families of names from another field, which give way to the aspect.

    def topic_of(self, name: str, aspect: str, opinion: str) -> str | None:
        """None for a point that belongs to none of the topics."""
        name = _unless_guessed(self.guesses, name, aspect)
        own = _fine_name(self.keywords, name, aspect, opinion)
        return self.rows.get(family_of(own)) or (OVERALL if name == OVERALL else self.rows.get(family_of(name)))


def find_topics(points: Iterable[Point], embed: Embed, settings: Settings = SETTINGS) -> FoundTopics:
    """The result does not depend on the order of the points."""
    points = sorted(points, key=lambda point: point[1:])
    groups = _groups(points, {}, frozenset())
    guesses = frozenset(groups[i].family for i in _doubtful(groups, range(len(groups))[:_MOST_CHECKED], settings))
    points = [point._replace(name=_unless_guessed(guesses, point.name, point.aspect)) for point in points]
    keywords, products = _keywords(points, settings)
    if not (groups := _groups(points, keywords, products)):
        return FoundTopics({}, {})
    vectors = unit(embed([group.name for group in groups]) - common_part(embed))
    likeness = np.maximum(vectors @ vectors.T, _same_words([group.name for group in groups]))
    leaders = _leaders(likeness, settings.twin_likeness)
    sizes = np.bincount(leaders, [group.weight for group in groups])
    counts = np.bincount(leaders, [len({point.review for point in group.points}) for group in groups])
    ranked = sorted(set(leaders), key=lambda i: (-sizes[i], i))[:_MOST_CHECKED]
    least = np.clip(_LEAST_REVIEW_SHARE * len({point.review for point in points}), 3, 10)
    doubtful = _doubtful(groups, ranked, settings)
    sound = [i for i in ranked if i not in doubtful and counts[i] >= least][:MOST_TOPICS]
    spare = sorted((i for i in ranked if i not in sound), key=lambda i: i in doubtful)
    topics = sound + spare[: max(FEWEST_TOPICS - len(sound), 0)]
    rows = {}
    for i, (group, leader) in enumerate(zip(groups, leaders, strict=True)):
        row = leader if leader in topics else topics[likeness[i, topics].argmax()]
        if row == leader or likeness[i, row] >= settings.joining_likeness:
            rows[group.family] = groups[row].name
    return FoundTopics(keywords, rows, guesses)


def _doubtful(groups: Sequence[_Group], checked: Iterable[int], settings: Settings) -> set[int]:
    """The small groups whose points hardly ever say their name, as a diner's "environment" is no "work environment"."""
    large = settings.trusted_share * sum(len(group.points) for group in groups)
    return {i for i in checked if len(groups[i].points) < large and _worded(groups[i]) < settings.least_worded_share}


def _unless_guessed(guesses: frozenset[str], name: str, aspect: str) -> str:
    return aspect if aspect and family_of(name) in guesses else name


def _groups(points: Sequence[Point], keywords: Mapping[str, str], products: frozenset[str]) -> list[_Group]:
    """The weightiest first."""
    families: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        name = _fine_name(keywords, point.name, point.aspect, point.opinion)
        if name != OVERALL and not (name == point.aspect and stems(name) <= products | _VAGUE):
            families[family_of(name)].append(point._replace(name=name))
    groups = []
    for family, own in families.items():
        complaints = len({point.review for point in own if point.complains})
        weight = complaints + _PRAISE_WEIGHT * (len({point.review for point in own}) - complaints)
        groups.append(_Group(family, _usual(Counter(point.name for point in own), family), weight, own))
    return sorted(groups, key=lambda group: (-group.weight, group.family))[:_MOST_NAMES]


def _worded(group: _Group) -> float:
    """The share of its points whose own words hold a name of its family. Nobody on a plane says "side effects"."""
    names = {frozenset(stem[:5] for stem in stems(name)) for name in members_of(group.family)}
    sample = group.points[:: len(group.points) // _CHECKED_POINTS + 1]
    phrases = (stems(f"{point.aspect} {point.opinion}") for point in sample)
    return sum(
        any(
            all(any(part.startswith(stem[:5]) and len(stem) >= min(3, len(part)) for stem in phrase) for part in name)
            for name in names
        )
        for phrase in phrases
    ) / len(sample)


def _keywords(points: Sequence[Point], settings: Settings) -> tuple[dict[str, str], frozenset[str]]:
    """The frequent words that the model has no topic for, such as "shuffle"; and the words for the product itself."""
    by_head: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        for _, head in words_with_stems(point.aspect)[-1:]:
            by_head[head].append(point)
    holding = Counter(stem for point in points for stem in stems(f"{point.aspect} {point.opinion}"))
    verdicts = sum(point.name == OVERALL for point in points)
    least, products = max(3, settings.least_word_share * len(points)), set()
    keywords: dict[str, str] = {}
    for head, own in sorted(by_head.items(), key=lambda item: (-len(item[1]), item[0])):
        if head in _VAGUE or holding[head] < least or len({point.review for point in own}) < max(2, holding[head] / 5):
            continue
        families = Counter(family_of(point.name) for point in own if point.name != point.aspect)
        named = sum(head in stems(point.name) for point in own if point.name != point.aspect)
        overall = families.pop(OVERALL, 0)
        if overall > min(
            settings.most_overall_share * len(own), max(settings.most_verdict_share * verdicts, len(own) / 5)
        ):
            products.add(head)
        elif (
            named <= settings.most_named_share * len(own)
            and max(families.values(), default=0) <= settings.most_agreed_share * len(own)
            and len(keywords) < _MOST_KEYWORDS
        ):
            [(word, _)] = Counter(words_with_stems(point.aspect)[-1][0] for point in own).most_common(1)
            aspects = Counter(_QUALIFIER.sub("", point.aspect) for point in own)
            keywords[head] = _usual(aspects, word, 0.6)
    return keywords, frozenset(products)


def _fine_name(keywords: Mapping[str, str], name: str, aspect: str, opinion: str) -> str:
    """That of a keyword in the point, unless the point's words also bear out the model's name for it."""
    terms = (aspect,) if name == OVERALL else (aspect, opinion)
    words = [stem for term in terms for _, stem in reversed(words_with_stems(term))]
    keyword = next((keywords[word] for word in words if word in keywords), None)
    return keyword if keyword and (name == aspect or not any(word in name for word in words if len(word) > 2)) else name


def _usual(counts: Counter[str], otherwise: str, share: float = _USUAL_SHARE) -> str:
    [(commonest, count)] = counts.most_common(1)
    return commonest if count >= share * counts.total() else otherwise


def _same_words(names: list[str]) -> np.ndarray:
    """[names, names]: 1 for two forms of the same words, else -1."""
    numbers: dict[frozenset[str], int] = {}
    forms = np.array([numbers.setdefault(stems(name), len(numbers)) for name in names])
    return np.where(forms[:, None] == forms, 1, -1)


def _leaders(likeness: np.ndarray, least: float) -> list[int]:
    """For each name, commonest first: itself, or the likest earlier leader if that is at least so alike."""
    leaders, distinct = [0], [0]
    for i in range(1, len(likeness)):
        nearest = distinct[likeness[i, distinct].argmax()]
        leaders.append(nearest if likeness[i, nearest] >= least else i)
        distinct += [i] * (leaders[i] == i)
    return leaders
