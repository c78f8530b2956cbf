"""Corrections as one model sees them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from aspectra.evaluation.matching import key_of
from aspectra.inference.corrections.passages import CorrectedPassages
from aspectra.inference.corrections.votes import NeighborVotes, Outcome
from aspectra.inference.decoding import in_text_order
from aspectra.schema import Example, Label, PointVectors, Span, Triplet
from aspectra.text.offsets import overlap
from aspectra.text.sentences import split_sentences

LOWEST_CANDIDATE = 0.02  # The lowest score of a point that votes, or that votes can raise.


class ModelTraits(NamedTuple):
    """What decides the keys of a corrected point, which are those of the model's own points."""

    explicit: bool  # Whether the papers' task was asked for.
    is_complete: bool
    has_requests: bool
    topic_names: Sequence[str]
    key_size: int
    embed: Callable[[Sequence[str]], np.ndarray] | None  # None for a model without vectors.


class CorrectionStore:
    """`candidates` are the model's points in each of `examples`, down to `LOWEST_CANDIDATE`, with any vectors."""

    def __init__(self, examples: Sequence[Example], candidates: Iterable[list[Triplet]], model: ModelTraits) -> None:
        self._explicit = model.explicit
        outcomes: list[list[Outcome]] = []
        corrected: list[tuple[str, list[Any]]] = []
        for example, found in zip(examples, candidates, strict=True):
            labels = [label for label in example["triplets"] if label["aspect"] or not model.explicit]
            labels = list({key_of(label).pair: label for label in labels}.values())  # The later of two stands.
            own = list(_outcomes(found, labels, model.is_complete))
            twins = {key_of(label): candidate for candidate, label in own if label}
            corrected.append((example["text"], [_as_point(label, twins.get(key_of(label)), model) for label in labels]))
            outcomes += [own] if own else []
        if model.embed:
            _add_meanings(corrected, model)
        self._topics = {label.get("topic") for example in examples for label in example["triplets"]} - {None}
        self._passages = CorrectedPassages(corrected)
        self._votes = NeighborVotes(outcomes) if model.embed and outcomes else None

    def apply(self, text: str, candidates: list[Triplet], threshold: float) -> list[Triplet]:
        """The points of `text`, from the model's `candidates` in it."""
        voted = self._votes.revise(candidates) if self._votes else candidates
        points = self._passages.replace(text, [point for point in voted if point["score"] >= threshold])
        return in_text_order(point for point in points if point["aspect"] or not self._explicit)

    def keeps_topic(self, point: Triplet, names: Sequence[str]) -> bool:
        """Whether its topic is one that the corrections use, and so stays if it is among the user's `names`."""
        return point.get("topic") in self._topics and point["topic"] in names


def _outcomes(candidates: list[Triplet], labels: list[Label], is_complete: bool) -> Iterator[Outcome]:
    """Surest first, each candidate takes a free label whose opinion overlaps its own, best one whose aspect does too.

    In the papers' task the aspect must.
    """
    free = {key_of(label): label for label in labels}
    for candidate in sorted(candidates, key=lambda candidate: -candidate["score"]):
        own = key_of(candidate)
        said = [key for key in free if overlap(key.opinion, own.opinion)]
        paired = [key for key in said if overlap(key.aspect, own.aspect)]
        fits = paired or (said if is_complete else [])
        yield Outcome(candidate, free.pop(fits[0]) if fits else None)


def _as_point(label: Any, twin: Any, model: ModelTraits) -> dict[str, Any]:
    """What the label leaves open comes from its `twin` among the model's points."""
    known: dict[str, Any] = {**(twin or {}), **{name: value for name, value in label.items() if value is not None}}
    point = {name: label[name] for name in ("aspect", "opinion", "sentiment")}
    if model.has_requests or label.get("request"):
        point["request"] = label["sentiment"] == "negative" and known.get("request", False)
    if model.topic_names or label.get("topic"):
        point["topic"] = known.get("topic")
    point["score"] = 1.0
    point |= {name: label[name] for name in ("aspect_start", "aspect_end", "opinion_start", "opinion_end")}
    return point | ({"vectors": known["vectors"]} if "vectors" in known else {})


def _add_meanings(corrected: Sequence[tuple[str, list[Any]]], model: ModelTraits) -> None:
    """Vectors, and a topic, for the points that the model missed."""
    assert model.embed is not None
    missed = [(text, point) for text, points in corrected for point in points if "vectors" not in point]
    phrases = model.embed([f"{point['aspect'] or ''} {point['opinion']}" for _, point in missed])
    sentences_of = cache(split_sentences)
    sentences = model.embed([_sentence_of(point, text, sentences_of(text)) for text, point in missed])
    for (_, point), phrase, sentence in zip(missed, phrases, sentences, strict=True):
        point["vectors"] = PointVectors(phrase, phrase, sentence, np.zeros(model.key_size, np.float32))
    if model.topic_names and (untagged := [point for _, point in missed if point["topic"] is None]):
        names = model.embed(model.topic_names)
        for point in untagged:
            point["topic"] = model.topic_names[(names @ point["vectors"].phrase).argmax()]


def _sentence_of(point: Triplet, text: str, sentences: Sequence[Span]) -> str:
    return next((text[start:end] for start, end in sentences if point["opinion_start"] < end), text)
