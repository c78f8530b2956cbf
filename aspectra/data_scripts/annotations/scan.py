"""One pass over a user's labels: the examples, where each one is, and every fault."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from aspectra.data_scripts.annotations import tools
from aspectra.data_scripts.annotations.checking import checked_label, has_unread_request, require_keys
from aspectra.data_scripts.annotations.rows import by_cell, listed_triplets, row_triplets
from aspectra.data_scripts.annotations.sheets import Row, Sheet, without_notes
from aspectra.data_scripts.annotations.sources import Entry
from aspectra.errors import AspectraError
from aspectra.evaluation.matching import key_of
from aspectra.schema import OFFSETS, Convention, Example
from aspectra.tables.cells import as_text
from aspectra.tables.readers.result_rows import known_columns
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
    needs_opinions: bool = False  # Whether a label without one is a fault.
    examples: list[Example] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    label_places: list[list[str]] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # What is no fault and no label either.
    example_at: dict[str, int] = field(default_factory=dict)  # In a sheet, the example of each row, by its place.
    _rows: list[Row] = field(default_factory=list)  # Those of a sheet, which has a row for each triplet.
    _by_text: dict[str | tuple[str, ...], int] = field(default_factory=dict)
    _is_from_tool: bool = False

    def read(self, entries: Iterable[Entry]) -> None:
        for place, read in entries:
            with self._noting_faults(place):
                self._record(place, read())
        sheet = Sheet(self._rows)
        for index, row in enumerate(sheet.rows):
            with self._noting_faults(row.place):
                if text := sheet.text_of(index):
                    self._add_row(row.place, row.cells, text)
        labels = [label for example in self.examples for label in example["triplets"]]
        # Whoever marks requests in a sheet or a tool leaves the other points unmarked. JSON can say `false`.
        if (self._rows or self._is_from_tool) and any("request" in label for label in labels):
            for label in labels:
                label.setdefault("request", False)

    @contextmanager
    def _noting_faults(self, place: str) -> Iterator[None]:
        try:
            yield
        except AspectraError as error:
            self.faults.append(Finding(self.source, place, str(error)))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            cause = f"the record is not in its format's shape ({type(error).__name__}: {error})"
            self.faults.append(Finding(self.source, place, cause))

    def _record(self, place: str, record: Any) -> None:
        if not isinstance(record, Mapping):
            require_keys(record, "text", "triplets")
        if as_text(record.get("unread_language")):
            self.left_out["reviews that the model did not read, as they are in another language"] += 1
            return
        self._is_from_tool |= tools.is_label_studio(record) or tools.is_doccano(record)
        if tools.is_label_studio(record):
            if (record := tools.label_studio_task(record)) is None:
                self.left_out["tasks with no annotation"] += 1
                return
        elif tools.is_doccano(record):
            record = tools.doccano_document(record)
        if "triplets" not in (row := Row.of(place, record)).cells:
            self._rows.append(row)
            return
        cells = without_notes([row])[0].cells
        if not isinstance(text := cells["text"], str):
            raise AspectraError(f'"text" must be a string, not {text!r:.60}')
        triplets = listed_triplets(cells["triplets"])
        for cell, its_triplets in by_cell(record.get("cells"), triplets) or [(text, triplets)]:
            self._add(self._new(cell, place), place, its_triplets)
            if (convention := record.get("convention")) in get_args(Convention):
                self.examples[-1]["convention"] = convention

    def _add_row(self, place: str, row: Mapping[str, Any], text: str) -> None:
        """Rows with one text are one example."""
        triplets = row_triplets(row, text)
        if "drafted_at" in row and triplets and not (triplets[0]["aspect"] or triplets[0]["opinion"]):
            self.left_out["rows with a sentiment, but no aspect and no opinion"] += 1
            triplets = []
        # Copies of a text may differ in spacing, case and quotes, but offsets count in a row's own copy.
        has_offsets = any(triplet[key] is not None for triplet in triplets for key in OFFSETS)
        keys = re.sub(r"\s", " ", text.rstrip()), name_words(text)
        index = self._by_text.get(keys[0], None if has_offsets else self._by_text.get(keys[1]))
        if index is None:
            index = self._new(text, place)
        for key in keys:
            self._by_text.setdefault(key, index)
        self.example_at[place] = index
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
                if self.needs_opinions and label["opinion"] is None:
                    of_aspect = f" of {label['aspect']!r}" if label["aspect"] else ""
                    raise AspectraError(
                        f"the {label['sentiment']} label{of_aspect} has no opinion: "
                        "add the words of the text that say what is good or bad"
                    )
            except AspectraError as error:
                self.faults.append(Finding(self.source, place, str(error)))
            else:
                if has_unread_request(triplet, label):
                    self.left_out["values of `request` that are not yes or no, or not on a negative label"] += 1
                example["triplets"].append(label)
                self.label_places[index].append(place)

    @property
    def has_only_aspects(self) -> bool:
        """Whether there are labels, and none has an opinion."""
        return {bool(label["opinion"]) for example in self.examples for label in example["triplets"]} == {False}

    def raise_faults(self, is_file: bool) -> None:
        if self.faults:
            more = f". That is the first of {len(self.faults):,} faults" if len(self.faults) > 1 else ""
            # `data check` lets a label go without an opinion.
            listed = ": `aspectra data check` lists them" if more and is_file and not self.needs_opinions else ""
            raise AspectraError(f"{self.faults[0]}{more}{listed}")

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
                if pair[1] and (earlier := first.setdefault(pair, label["sentiment"])) != label["sentiment"]:
                    terms = f"({label['aspect']!r}, {label['opinion']!r})"
                    yield Finding(self.source, place, f"{terms} is both {earlier} and {label['sentiment']}")
