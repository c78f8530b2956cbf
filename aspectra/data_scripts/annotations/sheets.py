"""Which text each row of a sheet of labels belongs to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

from aspectra.data_scripts.annotations.placing import mentions
from aspectra.data_scripts.annotations.rows import label_columns, row_triplets
from aspectra.errors import AspectraError
from aspectra.tables.cells import as_text
from aspectra.tables.readers.result_rows import may_be_notes
from aspectra.text.words import content_key


class Row(NamedTuple):
    place: str
    cells: Mapping[str, Any]  # By the keys of `label_columns`.
    origin: tuple[str, str] | None  # The `file` and `row` of its review in the input.
    has_doubtful_text: bool  # Whether the text's column may hold an annotator's notes.

    @classmethod
    def of(cls, place: str, record: Mapping[str, Any]) -> Self:
        columns = label_columns(*record)
        file, row = (as_text(record.get(key)).strip().removesuffix(".0") for key in ("file", "row"))
        cells = {key: record[name] for key, name in columns.items()}
        return cls(place, cells, (file, row) if row else None, may_be_notes(columns["text"]))

    @property
    def text(self) -> str:
        return text if (text := as_text(self.cells["text"])).strip() else ""

    @property
    def sentence(self) -> str:
        return as_text(self.cells.get("sentence")).strip()


def without_notes(rows: Sequence[Row]) -> Sequence[Row]:
    """Beside `sentence`, a column such as `comment` is the text only if most of its cells hold their row's sentence."""
    doubtful = [row for row in rows if row.has_doubtful_text and any(map(str.isalpha, row.sentence))]
    holding = [content_key(row.sentence) in content_key(row.text) for row in doubtful if row.text]
    if not doubtful or 2 * sum(holding) > len(holding):
        return rows
    return [row._replace(cells={**row.cells, "text": row.cells.get("sentence"), "sentence": None}) for row in rows]


class Sheet:
    """People sort, insert and append rows, and leave the text out of those that they add."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = without_notes(rows)
        self._texts = [row.text for row in self.rows]
        self._above, self._below = _filled_down(self._texts), _filled_down(self._texts[::-1])[::-1]
        self._by_origin: dict[tuple[str, str] | None, dict[str, None]] = defaultdict(dict)
        for row, text in zip(self.rows, self._texts, strict=True):
            if text and row.origin:
                self._by_origin[row.origin][text] = None

    def text_of(self, index: int) -> str | None:
        """A row's own text, or else the one that its `row`, its `sentence` or its neighbours point to.

        None for a row with neither a text nor a label.
        """
        row, near = self.rows[index], [text for text in (self._above[index], self._below[index]) if text]
        if self._texts[index] or not (triplets := row_triplets(row.cells, self._above[index])):
            return self._texts[index] or None

        def fit(text: str) -> tuple[bool, bool]:
            """Whether the text holds the row's terms, and its sentence."""
            has_terms = all(mentions(text, term) for role in ("aspect", "opinion") if (term := triplets[0][role]))
            return has_terms, has_terms and bool(row.sentence and mentions(text, row.sentence))

        if named := self._by_origin.get(row.origin):
            return max(named, key=lambda text: (fit(text), text in near))
        if row.sentence and not any(all(fit(text)) for text in near):
            key = content_key(row.sentence)
            far = [text for text, its_key in self._keys.items() if key in its_key and all(fit(text))]
            if len(far) > 1:
                raise AspectraError(f"the text is empty, and {len(far)} reviews have this sentence: fill in the text")
            near += far or [row.sentence]  # A sentence that no review has is a new one.
        if not near:
            raise AspectraError("the text is empty")
        return max(near, key=fit)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {text: content_key(text) for text in self._texts if text}


def _filled_down(texts: Sequence[str]) -> list[str]:
    def filled(last: str, text: str) -> str:
        return text or last

    return list(accumulate(texts, filled))
