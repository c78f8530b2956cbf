"""Topics that are learned from reviews tagged as a whole.

No tag says which point it is about. So each point has a chance of each topic, a review has a topic if any of its
points has it, and the weights make the reviews' own tags likely: multiple-instance logistic regression with a noisy
OR. The weights correct the logits that the names and hints give, so a topic with few reviews still works.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aspectra.schema import Triplet
from aspectra.topics.keywords import PointWords, stems

# A change to the features makes saved weights wrong, and needs a new format in topic_set.py.
_BAG_SIZE, _BAG_WEIGHT = 1024, 0.7  # Words are hashed, so a file of weights holds none of them.
_OTHER_FEATURES = 6
_HINT_SCALE, _HINT_SHIFT = 0.5, -2.0

_PENALTY, _STEPS, _STEP_SIZE = 0.3, 80, 0.15
_LEAST_CHANCE = 0.35  # That a review has a topic. F1 is best at about half its own value.


class Lesson(NamedTuple):
    """A review that has points."""

    features: np.ndarray  # [points, features]
    hint_logits: np.ndarray  # [points, topics]
    tagged: Sequence[bool]  # For each topic.


def feature_count(vector_size: int) -> int:
    return 3 * (vector_size + _BAG_SIZE) + _OTHER_FEATURES


def point_features(text: str, points: Sequence[Triplet], words: Sequence[PointWords]) -> np.ndarray:
    """[points, features]: its three vectors, the words of its terms, its sentence and its review, and its kind."""
    bags = np.zeros((len(points), 3, _BAG_SIZE), np.float32)
    _fill(bags[:, 2], stems(text))
    for bag, own in zip(bags, words, strict=True):
        _fill(bag[0], own.aspect | own.opinion)
        _fill(bag[1], own.sentence)
    vectors = np.array([point["vectors"][:3] for point in points]).reshape(len(points), -1)
    kinds = [
        (
            2,
            p["sentiment"] == "positive",
            p["sentiment"] == "negative",
            not p["aspect"],
            p["score"],
            np.log(len(points)),
        )
        for p in points
    ]
    return np.hstack([vectors, bags.reshape(len(points), -1), np.array(kinds) / 2], dtype=np.float32)


def choose_topics(
    features: np.ndarray, hint_logits: np.ndarray, weights: np.ndarray, sentiments: Sequence[str]
) -> list[int | None]:
    """The number of each point's topic, out of those that its review probably has with that sentiment.

    One point often suits two topics. So each of those topics first takes its likeliest free point, and then the other
    points take their likeliest topic.
    """
    chances = _chances(features, hint_logits, weights)
    chosen: list[int | None] = [None] * len(chances)
    for sentiment in set(sentiments):
        places = [i for i, own in enumerate(sentiments) if own == sentiment]
        free = chances[places]
        free *= (1 - (1 - free).prod(0) > _LEAST_CHANCE) & (free > _LEAST_CHANCE / 4)
        for place, row in zip(places, free, strict=True):
            chosen[place] = int(row.argmax()) if row.any() else None
        while free.any():
            point, topic = divmod(int(free.argmax()), free.shape[1])
            chosen[places[point]] = topic
            free[point], free[:, topic] = 0, 0
    return chosen


def fit_weights(lessons: Sequence[Lesson]) -> np.ndarray:
    """[topics, features], by Adam on all the reviews at once, so the result needs no seed."""
    features = np.concatenate([lesson.features for lesson in lessons])
    hint_logits = np.concatenate([lesson.hint_logits for lesson in lessons])
    sizes, tagged = np.array([len(each.features) for each in lessons]), np.array([each.tagged for each in lessons])
    weights, mean, square = np.zeros((3, tagged.shape[1], features.shape[1]), np.float32)
    for step in range(1, _STEPS + 1):
        by_logit = loss_gradient(_chances(features, hint_logits, weights), sizes, tagged)
        gradient = by_logit.T.astype(np.float32) @ features + _PENALTY * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        weights = weights - _STEP_SIZE * (1 - step / (_STEPS + 1)) * direction
    return weights.round(4)


def loss_gradient(chances: np.ndarray, sizes: np.ndarray, tagged: np.ndarray) -> np.ndarray:
    """Of the cross-entropy of each review's topics, with respect to its points' logits.

    Args:
        chances: [points, topics]
        sizes: [reviews]: how many points each has.
        tagged: [reviews, topics]: whether it has the topic.
    """
    absent = np.multiply.reduceat(1 - chances, sizes.cumsum() - sizes)
    return np.repeat(np.where(tagged, -absent / (1 - absent), 1), sizes, 0) * chances


def _chances(features: np.ndarray, hint_logits: np.ndarray, weights: np.ndarray) -> np.ndarray:
    logits = features @ weights.T + _HINT_SCALE * hint_logits + _HINT_SHIFT
    return 1 / (1 + np.exp(-logits.astype(np.float64).clip(-20, 20)))


def _fill(bag: np.ndarray, words: frozenset[str]) -> None:
    places = [zlib.crc32(word.encode()) % _BAG_SIZE for word in words]
    bag[..., places] = _BAG_WEIGHT / max(len(words), 1) ** 0.25
