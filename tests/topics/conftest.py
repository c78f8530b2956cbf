"""A stand-in for the model's vectors: words of one meaning share a direction, and any other word has its own."""

import re
import zlib

import numpy as np
import pytest

from aspectra.schema import PointVectors

MEANINGS = ["ads adverts commercials", "login password", "crashes freezes hangs", "price dear", "overall love"]
SAME = {word: meaning for meaning in MEANINGS for word in meaning.split()}


def embed_words(texts):
    vectors = np.zeros((len(texts), 256), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in re.findall(r"\w+", text.lower()):
            vector += np.random.default_rng(zlib.crc32(SAME.get(word, word).encode())).normal(size=256)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture
def embed():
    return embed_words


@pytest.fixture
def point():
    """`point(text, aspect, opinion, topic)` has the vectors that a perfect model would give."""

    def make(text, aspect, opinion, topic, sentiment="negative", request=False):
        vectors = embed_words([topic, f"{aspect or ''} {opinion}", text])
        start = text.index(opinion)
        terms = {"aspect": aspect, "opinion": opinion, "opinion_start": start, "opinion_end": start + len(opinion)}
        rest = {"sentiment": sentiment, "request": request, "topic": topic, "score": 0.9}
        return terms | rest | {"vectors": PointVectors(*vectors, vectors[0])}

    return make
