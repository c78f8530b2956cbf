import re

import pytest

from aspectra import TripletExtractor

_SENTIMENTS = {"good": "positive", "bad": "negative"}


class RuleExtractor:
    """Finds "X was good" or "bad", and "Too bad", which names no aspect. It keeps each call."""

    conventions, has_topics = ("complete", "explicit"), True

    def __init__(self):
        self.config, self.calls = {"languages": ["en"]}, []

    def threshold(self, explicit=False):
        return 0.5

    def extract(self, texts, **options):
        self.calls.append((texts := list(texts), options))
        return iter([[*map(_point, re.finditer(r"(?:(\w+) was|Too) (good|bad)", text))] for text in texts])


def _point(match):
    point = {"aspect": match[1], "opinion": match[2], "sentiment": _SENTIMENTS[match[2]], "request": False}
    offsets = (*(match.span(1) if match[1] else (None, None)), *match.span(2))
    point |= {"topic": (match[1] or "overall").lower(), "score": 0.8}
    return point | dict(zip(("aspect_start", "aspect_end", "opinion_start", "opinion_end"), offsets, strict=True))


@pytest.fixture
def rules():
    return RuleExtractor()


@pytest.fixture(scope="session")
def bundled():
    return TripletExtractor.load()
