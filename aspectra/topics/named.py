"""Sorts points into the user's topics."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from aspectra.schema import OVERALL, Triplet
from aspectra.topics.topic_set import TopicSet

Embed = Callable[[list[str]], np.ndarray]  # From texts to unit vectors [texts, size].


def point_features(points: Sequence[Triplet]) -> np.ndarray:
    """What learned weights see of each point."""
    return np.array([np.concatenate([*point["vectors"][:3], [1]], dtype=np.float32) for point in points])


class TopicSorter:
    def __init__(self, topics: TopicSet, embed: Embed) -> None:
        self.topics = topics
        hints = [[re.sub(r"[-_./#]+", " ", name), *hints] for name, hints in zip(topics, topics.hints, strict=True)]
        self._starts = np.cumsum([0, *map(len, hints)])[:-1]
        self._vectors = embed([hint for of_topic in hints for hint in of_topic])

    def with_topics(self, points: list[Triplet], keep_vectors: bool = False) -> list[Triplet]:
        for point, topic in zip(points, self.sort(points), strict=True):
            point["topic"] = topic
            if not keep_vectors:
                del point["vectors"]
        return points

    def sort(self, points: Sequence[Triplet]) -> list[str | None]:
        """The topic of each point of one text. The points have their vectors."""
        if not points:
            return []
        mixed = np.array([np.mean(point["vectors"][:3], 0) for point in points])
        scores = np.maximum.reduceat(mixed @ self._vectors.T, self._starts, axis=1)
        return [
            self.topics.names[row.argmax()] if row.max() > 0.4 else OVERALL if point["topic"] == OVERALL else None
            for point, row in zip(points, scores, strict=True)
        ]
