"""Reviews through a model: each cell's passage goes in, and the results come back with offsets into the cell."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, ClassVar

from aspectra.tables import Cell, Review, Reviews
from aspectra.tables.writers.results import Layout, Pair
from aspectra.text.language import other_language
from aspectra.text.limits import checked_text

Results = list[Any]  # Triplets, or the sentiments of given aspects.


class Analysis(ABC):
    """A model with its settings. The model is loaded, once, when it is first needed."""

    noun: ClassVar[str]  # What a result is called.
    any_language: bool

    @property
    @abstractmethod
    def model(self) -> Any: ...

    @property
    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """All that the results depend on, as JSON. A run is resumed only if this is the same."""

    @abstractmethod
    def layout(self, reviews: Reviews | Sequence[Review], keep: Sequence[str], per_review: bool) -> Layout: ...

    @abstractmethod
    def _run(self, texts: Iterable[str]) -> Iterator[Results]: ...

    @abstractmethod
    def _of_cell(self, cell: Cell, found: Sequence[Results]) -> Results:
        """A cell's results, from those of its `_texts`."""

    def _texts(self, cell: Cell) -> list[str]:
        return [cell.passage]

    def _of_review(self, of_cells: Sequence[Results]) -> Results:
        return [result for results in of_cells for result in results]

    @property
    def languages(self) -> Sequence[str]:
        """Those that are read, or none for all."""
        return () if self.any_language else self.model.config.get("languages") or ()

    def with_language(self, review: Review) -> Review:
        """The review, with its `unread_language` if the model cannot read it. Its cells are judged together."""
        language = other_language("\n\n".join(cell.passage for cell in review.passages), self.languages)
        return replace(review, unread_language=language) if language != review.unread_language else review

    def results(self, reviews: Iterable[Review]) -> Iterator[Pair]:
        """Pair each review with its results, lazily and in order."""
        waiting: deque[tuple[Review, list[tuple[Cell, int]]]] = deque()  # Those that the model has read ahead.

        def texts() -> Iterator[str]:
            for review in map(self.with_language, reviews):
                check_length(review)
                # A review with nothing to read still goes through, so that the model never reads far ahead.
                cells = (not review.unread_language and review.passages) or [Cell(None, "", 0, 0)]
                of_cells = [self._texts(cell) for cell in cells]
                waiting.append((review, list(zip(cells, map(len, of_cells), strict=True))))
                yield from (text for of_cell in of_cells for text in of_cell)

        found = self._run(texts())
        for first in found:
            review, cells = waiting.popleft()
            of_texts = iter([first, *islice(found, sum(count for _, count in cells) - 1)])
            of_cells = [_placed(self._of_cell(cell, list(islice(of_texts, n))), cell, review) for cell, n in cells]
            yield review, self._of_review(of_cells)


def check_length(review: Review) -> None:
    checked_text(review.text, f"The review in {review.place}")


def _placed(results: Results, cell: Cell, review: Review) -> Results:
    """Results of a cell's passage, as results of the cell."""
    if cell.start:
        results = _shifted(results, cell.start)
    if len(review.cells) > 1:
        results = [{**result, "column": cell.column if result["sentiment"] else None} for result in results]
    return results


def _shifted(value: Any, shift: int, key: str = "") -> Any:
    """With every offset moved, those of the words under `attention` too."""
    if isinstance(value, dict):
        return {key: _shifted(item, shift, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_shifted(item, shift) for item in value]
    return value + shift if key.endswith(("start", "end")) and value is not None else value
