"""Sheets with a row for each label, as reviews with their triplets. They are read as training reads them."""

from collections import defaultdict
from copy import copy
from dataclasses import replace

from aspectra.data_scripts.annotations.scan import LabelScan
from aspectra.data_scripts.annotations.sources import placed_records, table_entries
from aspectra.jobs.observer import Observer
from aspectra.tables import Reviews
from aspectra.tables.cells import as_text
from aspectra.tables.readers.result_rows import LabelSheet
from aspectra.tables.readers.table import Record
from aspectra.tables.reviews import ReviewFile, reading


def with_labels_gathered(reviews: Reviews, observer: Observer) -> Reviews:
    return Reviews([_gathered(file, observer) for file in reviews.files])


def _gathered(file: ReviewFile, observer: Observer) -> ReviewFile:
    if not isinstance(sheet := file.table, LabelSheet):
        return file
    scan, rows = LabelScan(file.source.name), defaultdict[int | None, list[Record]](list)
    with reading(file.source):
        scan.read(table_entries(sheet.rows))
        for place, record in placed_records(sheet.rows):
            rows[scan.example_at.get(place)].append(record)
    scan.raise_faults(is_file=True)
    for note in scan.notes:
        observer.say(note)
    records = [_shared(rows[index], sheet) | dict(example) for index, example in enumerate(scan.examples)]
    file = copy(file)
    file.table = replace(sheet.rows, columns=sheet.columns, records=records.__iter__, remarks=sheet.remarks)
    return file


def _shared(rows: list[Record], sheet: LabelSheet) -> Record:
    """A review's other cells, such as its date. A row that was added may leave them empty."""
    return {
        name: next((row[name] for row in rows if as_text(row.get(name)).strip()), rows[0].get(name))
        for name in sheet.columns
    }
