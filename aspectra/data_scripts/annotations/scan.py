"""One pass over a user's labels: the examples, where each one is, and every fault."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from aspectra.data_scripts.annotations import tools
from aspectra.data_scripts.annotations.checking import checked_label, require_keys
from aspectra.data_scripts.annotations.rows import known_columns, label_columns, listed_triplets, row_triplets
from aspectra.data_scripts.annotations.sources import Entry
from aspectra.errors import AspectraError
from aspectra.evaluation.matching import key_of
from aspectra.schema import Example
from aspectra.tables.cells import as_text
from aspectra.text.limits import checked_text
from aspectra.text.mentions import name_words


class Finding(NamedTuple):
    source: str
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}, {self.place}: {self.cause}"


@dataclass
class LabelScan:
    """`examples` holds the labels that are right. `places` and `label_places` run parallel to it."""

    source: str
    examples: list[Example] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    label_places: list[list[str]] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # What is no fault and no label either.
    # In a table with a row for each triplet: the example of each text so far, and the last row's text.
    _by_text: dict[str | tuple[str, ...], int] = field(default_factory=dict)
    _last_text: str | None = None

    def read(self, entries: Iterable[Entry]) -> None:
        for place, read in entries:
            try:
                self._record(place, read())
            except AspectraError as error:
                self.faults.append(Finding(self.source, place, str(error)))
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                cause = f"the record is not in its format's shape ({type(error).__name__}: {error})"
                self.faults.append(Finding(self.source, place, cause))

    def _record(self, place: str, record: Any) -> None:
        if not isinstance(record, Mapping):
            require_keys(record, "text", "triplets")
        if tools.is_label_studio(record):
            if (record := tools.label_studio_task(record)) is None:
                self.left_out["tasks with no annotation"] += 1
                return
        elif tools.is_doccano(record):
            record = tools.doccano_document(record)
        row = {key: record[name] for key, name in label_columns(*record).items()}
        if "triplets" not in row:
            self._triplet_row(place, row)
            return
        if not isinstance(text := row["text"], str):
            raise AspectraError(f'"text" must be a string, not {text!r:.60}')
        triplets = listed_triplets(row["triplets"])
        self._add(self._new(text, place), place, triplets)

    def _triplet_row(self, place: str, row: Mapping[str, Any]) -> None:
        """Rows with one text are one example. A row with no text goes on with the one above, as merged cells do."""
        text = as_text(row["text"]) if as_text(row["text"]).strip() else self._last_text
        triplets = row_triplets(row, text or "")
        if text is None:
            if triplets:
                raise AspectraError("the text is empty")
            return
        # Copies of a text may differ in spacing, case and quotes, but offsets count in a row's own copy.
        has_offsets = any(isinstance(value, int) for triplet in triplets for value in triplet.values())
        keys = re.sub(r"\s", " ", text.rstrip()), name_words(text)
        index = self._by_text.get(keys[0], None if has_offsets else self._by_text.get(keys[1]))
        if index is None:
            index = self._new(text, place)
        for key in keys:
            self._by_text.setdefault(key, index)
        self._last_text = text
        self._add(index, place, triplets)

    def _new(self, text: str, place: str) -> int:
        self.examples.append(Example(text=checked_text(text, "the text"), triplets=[]))
        self.places.append(place)
        self.label_places.append([])
        return len(self.examples) - 1

    def _add(self, index: int, place: str, triplets: list[Any]) -> None:
        example = self.examples[index]
        for triplet in triplets:
            if isinstance(triplet, Mapping):
                triplet = {**triplet, **{key: triplet[name] for key, name in known_columns(*triplet).items()}}
                if str(triplet.get("sentiment")).strip().lower() == "conflict":
                    self.left_out["labels whose sentiment is 'conflict'"] += 1
                    continue
            try:
                label = checked_label(example["text"], triplet)
            except AspectraError as error:
                self.faults.append(Finding(self.source, place, str(error)))
            else:
                example["triplets"].append(label)
                self.label_places[index].append(place)

    @property
    def notes(self) -> list[str]:
        notes = [f"{self.source}: left out {count:,} {what}." for what, count in self.left_out.items()]
        if found := list(self.contradictions()):
            notes.append(f"{self.source}: {len(found):,} triplets contradict another, the first at {found[0].place}.")
        return notes

    def contradictions(self) -> Iterator[Finding]:
        """The triplets that give an earlier one's two terms another sentiment. A model learns only one."""
        for example, places in zip(self.examples, self.label_places, strict=True):
            first: dict[Any, str] = {}
            for label, place in zip(example["triplets"], places, strict=True):
                pair = key_of(label).pair
                if all(pair) and (earlier := first.setdefault(pair, label["sentiment"])) != label["sentiment"]:
                    terms = f"({label['aspect']!r}, {label['opinion']!r})"
                    yield Finding(self.source, place, f"{terms} is both {earlier} and {label['sentiment']}")
