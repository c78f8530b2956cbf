"""The sentiment of given aspects in reviews."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from aspectra.jobs.analysis import Analysis, Results
from aspectra.jobs.bare_items import bare_items, lies_in
from aspectra.tables import Cell, Review, Reviews
from aspectra.tables.writers.results import AspectLayout, Layout

if TYPE_CHECKING:
    from aspectra.inference import AspectClassifier
    from aspectra.text.brackets import Treebank


@dataclass
class Classification(Analysis):
    """`AspectClassifier.classify` for reviews, with its settings.

    Args:
        aspects: The names to look for in each review.
        load: Gives the model, as `lambda: AspectClassifier.load("folder")` does. By default the bundled one.
        skip_absent: Write no row for an aspect that a review does not mention.
    """

    noun = "mention"

    aspects: Sequence[str]
    load: "Callable[[], AspectClassifier] | None" = None
    explain: bool = False
    trees: "Treebank | None" = None
    skip_absent: bool = False
    any_language: bool = False
    batch_size: int | None = None

    @cached_property
    def model(self) -> "AspectClassifier":
        from aspectra.inference import AspectClassifier

        return (self.load or AspectClassifier.load)()

    @property
    def identity(self) -> dict[str, Any]:
        return {
            "model": self.model.fingerprint,
            "languages": list(self.languages),
            "aspects": list(self.aspects),
            "explain": self.explain,
            "trees": self.trees.digest if self.trees else None,
        }

    def layout(self, reviews: Reviews | Sequence[Review], keep: Sequence[str], per_review: bool) -> Layout:
        optional = ["attention"] * self.explain
        return AspectLayout(reviews, keep, per_review, optional, None, bool(self.languages), self.skip_absent)

    def _run(self, texts: Iterable[str]) -> Iterator[Results]:
        return self.model.classify(texts, self.aspects, self.batch_size, self.explain, self.trees, any_language=True)

    def _of_cell(self, cell: Cell, found: Sequence[Results]) -> Results:
        """A name that stands bare in a column of pros or cons has the column's sentiment."""
        [results] = found
        items = list(bare_items(cell.passage, cell.polarity)) if cell.polarity else []
        for result in results:
            if result["sentiment"] and any(
                lies_in(item, result) and (result["sentiment"] == "neutral" or item.name == _span(result))
                for item in items
            ):
                result.update(sentiment=cell.polarity, score=1.0)
        return results

    def _of_review(self, of_cells: Sequence[Results]) -> Results:
        """An aspect is absent only if no cell mentions it. A mention that two names find counts once."""
        absent = set.intersection(*({one["aspect"] for one in results if not one["sentiment"]} for results in of_cells))
        *earlier, last = of_cells
        mentions = [one for results in earlier for one in results if one["sentiment"]]
        results = mentions + [one for one in last if one["sentiment"] or one["aspect"] in absent]
        return list({(one.get("column"), one["aspect"], *_span(one)): one for one in results}.values())


def _span(result: dict[str, Any]) -> tuple[int, int]:
    return result["aspect_start"], result["aspect_end"]
