import re
from pathlib import Path

import numpy as np
import pytest

from aspectra.jobs import Extraction

_SENTIMENTS = {"good": "positive", "bad": "negative", "okay": "neutral"}


class RuleExtractor:
    """A model of the complete convention that finds "X was good", "bad" or "okay", and "Too bad"."""

    fingerprint, conventions, has_topics = "rules", ("complete", "explicit"), True

    def __init__(self):
        self.config = {"languages": ["en"]}

    def threshold(self, explicit=False):
        return 0.5

    def embed(self, texts):
        vectors = np.array([np.random.default_rng(list(text.encode())).normal(size=256) for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def extract(self, texts, explicit=False, **_):
        for text in list(texts):  # It reads ahead, as a real one does.
            yield [_point(match, explicit) for match in re.finditer(r"(?:(\w+) was|Too) (good|bad|okay)", text)]


def _point(match, explicit):
    point = {"aspect": match[1], "opinion": match[2], "sentiment": _SENTIMENTS[match[2]], "score": 0.8}
    offsets = (*(match.span(1) if match[1] else (None, None)), *match.span(2))
    point |= dict(zip(("aspect_start", "aspect_end", "opinion_start", "opinion_end"), offsets, strict=True))
    return point | ({} if explicit else {"request": False}) | {"topic": (match[1] or "overall").lower()}


@pytest.fixture
def extraction():
    return lambda **settings: Extraction(RuleExtractor, **settings)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(content, name="in.csv"):
        Path(name).write_text(content, encoding="utf-8")
        return [name]

    return write
