"""The triplets of reviews."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from aspectra.data_scripts.labels import in_piece
from aspectra.jobs.analysis import Analysis, Results
from aspectra.jobs.bare_items import BareItem, as_sentence, as_triplet, bare_items, by_column, is_judged, lies_in
from aspectra.schema import Example
from aspectra.tables import Cell, Review, Reviews
from aspectra.tables.writers.results import Layout

if TYPE_CHECKING:
    from aspectra.data_scripts.label_files import Labels
    from aspectra.inference import TripletExtractor
    from aspectra.jobs.cluster import ClusterExtractor
    from aspectra.topics import Topics

logger = logging.getLogger(__name__)


@dataclass
class Extraction(Analysis):
    """`TripletExtractor.extract` for reviews, with its settings.

    Args:
        load: Gives the model, as `lambda: TripletExtractor.load("folder")` does. By default the bundled one.

    >>> for review, triplets in Extraction(explicit=True).results(open_reviews(["reviews.csv"])):
    ...     print(review.row, triplets)
    """

    noun = "triplet"

    load: "Callable[[], TripletExtractor | ClusterExtractor] | None" = None
    threshold: float | None = None
    explicit: bool = False
    topics: "Topics | None" = None
    corrections: "Labels | None" = None
    evidence: bool = False
    any_language: bool = False
    batch_size: int | None = None

    def __post_init__(self) -> None:
        """Files are read here and now: a fault in one shows at once, and a cluster's workers get their content."""
        from aspectra.inference.corrections import Corrections, read_corrections
        from aspectra.topics import read_topics

        self.topic_set = None if self.topics is None else read_topics(self.topics)
        self._corrected = None
        if self.corrections is not None:
            self._corrected = Corrections.of(list(map(_as_read, read_corrections(self.corrections).examples)))
        self._corrected_texts = {example["text"] for example in self._corrected.examples} if self._corrected else set()

    @cached_property
    def model(self) -> Any:
        from aspectra.inference import TripletExtractor

        return (self.load or TripletExtractor.load)()

    @property
    def identity(self) -> dict[str, Any]:
        return {
            "model": self.model.fingerprint,
            "languages": list(self.languages),
            "topics": self.topic_set and self.topic_set.digest,
            "corrections": self._corrected and self._corrected.digest,
            **self._settings,
        }

    @property
    def measured(self) -> Mapping[str, Any] | None:
        """How well the model finds complaints, if that was measured with these settings."""
        is_default = self.threshold is None and not (self.explicit or self._corrected or self.any_language)
        return self.model.config.get("measured") if is_default else None

    def layout(self, reviews: Reviews | Sequence[Review], keep: Sequence[str], per_review: bool) -> Layout:
        threshold = self.model.threshold(self.explicit) if self.threshold is None else self.threshold
        return Layout(reviews, keep, per_review, self._optional_keys, threshold, bool(self.languages))

    @cached_property
    def _settings(self) -> Mapping[str, Any]:
        return {"threshold": self.threshold, "explicit": self.explicit, "evidence": self.evidence}

    @cached_property
    def _optional_keys(self) -> list[str]:
        has_requests = not self.explicit and self.model.conventions[0] == "complete"
        given = {"request": has_requests, "topic": self.model.has_topics, "evidence": self.evidence}
        return [key for key in given if given[key]]

    def _run(self, texts: Iterable[str]) -> Iterator[Results]:
        read = {"topics": self.topic_set, "corrections": self._corrected}
        return self.model.extract(texts, batch_size=self.batch_size, any_language=True, **read, **self._settings)

    def _bare_items(self, cell: Cell) -> list[BareItem]:
        """The papers' task has none, as it needs an evaluative word. A corrected text has only its labels."""
        if not cell.polarity or self.explicit or cell.passage in self._corrected_texts:
            return []
        return list(bare_items(cell.passage, cell.polarity))

    def _texts(self, cell: Cell) -> list[str]:
        return [cell.passage, *(as_sentence(cell.passage, item) for item in self._bare_items(cell))]

    def _of_cell(self, cell: Cell, found: Sequence[Results]) -> Results:
        triplets, *of_sentences = found
        if self._corrected and cell.polarity:
            items = list(bare_items(cell.passage, cell.polarity))
            triplets = [by_column(triplet, items) for triplet in triplets]
        for item, of_sentence in zip(self._bare_items(cell), of_sentences, strict=True):
            if is_judged(item, [triplet for triplet in triplets if lies_in(item, triplet)], of_sentence):
                continue
            # Only with the user's topics can a point have none. Otherwise its aspect serves, as for a model's point.
            fallback = None if self.topic_set else " ".join(cell.passage[slice(*item.name)].lower().split())
            topic = of_sentence[-1].get("topic") if of_sentence else fallback
            optional: dict[str, Any] = {"request": False, "topic": topic, "evidence": []}
            made = {**as_triplet(cell.passage, item), **{key: optional[key] for key in self._optional_keys}}
            others = (triplet for triplet in triplets if not lies_in(item, triplet))
            triplets = sorted([*others, made], key=lambda triplet: triplet["opinion_start"])
        return triplets


def _as_read(example: Example) -> Example:
    """A corrected cell, cut to the passage that the model is given: no untranslated half, and no owner's reply."""
    cell = Cell.of(None, example["text"])
    if cell.passage in ("", cell.text):
        return example
    labels = in_piece(example["triplets"], cell.start, cell.end)
    if lost := len(example["triplets"]) - len(labels):
        logger.warning(
            "Left out %d labels of %.60r, which are in a part that the model does not read.", lost, cell.text
        )
    return {**example, "text": cell.passage, "triplets": labels}
