"""Results that were saved with their review: a model's, or labels that a person corrected."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from aspectra.data_scripts.annotations.checking import checked_label
from aspectra.errors import AspectraError, parameter
from aspectra.jobs.extraction import Extraction
from aspectra.schema import OVERALL
from aspectra.tables import Review
from aspectra.tables.writers.results import Pair

_TOO_LATE = "Give that when you extract them, or use the reviews themselves."


@dataclass
class SavedResults:
    """Stands in for `extraction`, of whose settings only a higher threshold can still be applied."""

    extraction: Extraction
    reviews: int = 0
    _lowest_score: float = 1  # Of those whose threshold was not saved with them.

    def results(self, reviews: Iterable[Review]) -> Iterator[Pair]:
        """Each review's `triplets`, checked against its text. A label has no score, and passes any threshold."""
        threshold = self.extraction.threshold
        for review in reviews:
            self.reviews += 1
            self._check_settings(review)
            try:
                results = [_checked(review, saved) for saved in review.triplets or ()]
            except AspectraError as error:
                raise AspectraError(f"A saved triplet in {review.place} cannot be read: {error}.") from None
            self._check_topics(review, results)
            if _saved_threshold(review) is None:
                self._lowest_score = min([self._lowest_score, *(result.get("score", 1) for result in results)])
            yield review, [result for result in results if result.get("score", 1) >= (threshold or 0)]

    def notes(self) -> Iterator[str]:
        if self.reviews:
            yield f"Used the results saved with {self.reviews:,} of the reviews, and no model for those."
        if (threshold := self.extraction.threshold) is not None and threshold < self._lowest_score < 1:
            yield (
                f"No saved score is below {self._lowest_score:g}. {parameter('threshold', threshold)} does not bring "
                "back triplets that were cut before they were saved."
            )

    def _check_topics(self, review: Review, results: list[dict[str, Any]]) -> None:
        """They must have been sorted into the same topics."""
        topics = self.extraction.topic_set
        if topics and any("topic" not in one or one["topic"] not in (*topics, OVERALL, None) for one in results):
            raise AspectraError(
                f"The triplets in {review.place} were not saved with these topics, so it is too late for "
                f"{parameter('topics')}. {_TOO_LATE}"
            )

    def _check_settings(self, review: Review) -> None:
        extraction, cut = self.extraction, _saved_threshold(review)
        if cut is not None and extraction.threshold is not None and extraction.threshold < cut:
            raise AspectraError(
                f"The triplets in {review.place} were saved with a threshold of {cut:g}, so it is too late for "
                f"{parameter('threshold', extraction.threshold)}. {_TOO_LATE}"
            )
        if extraction.explicit or extraction.corrections is not None:
            setting = parameter("explicit", True) if extraction.explicit else parameter("corrections")
            raise AspectraError(
                f"The triplets in {review.place} are saved, so it is too late for {setting}. {_TOO_LATE}"
            )
        if extraction.any_language and review.unread_language:
            raise AspectraError(
                f"The review in {review.place} was saved unread, so it is too late for "
                f"{parameter('any_language', True)}. {_TOO_LATE}"
            )


def _saved_threshold(review: Review) -> float | None:
    try:
        return float(review.record["threshold"])
    except (KeyError, TypeError, ValueError):
        return None


def _checked(review: Review, saved: Any) -> dict[str, Any]:
    if not isinstance(saved, dict):
        raise AspectraError(f"expected an object, found {saved!r:.60}")
    column, score = saved.get("column"), saved.get("score")
    if column is not None and column not in [cell.column for cell in review.cells]:
        raise AspectraError(f"its column {column!r:.60} is not among the review's cells")
    if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
        raise AspectraError(f"its score {score!r:.60} is not a number from 0 to 1")
    if text := review.cell(column).text:
        result: dict[str, Any] = dict(checked_label(text, {"aspect": None, **saved}))
    else:  # Results that were saved without their text are counted, but cannot be quoted.
        termless = {key: saved[key] for key in saved if not key.startswith(("aspect", "opinion"))}
        terms = {term: saved.get(term) for term in ("aspect", "opinion")}
        result = {**checked_label("", {"aspect": None, **termless}), **terms}
    return result | {key: value for key, value in (("score", score), ("column", column)) if value is not None}
