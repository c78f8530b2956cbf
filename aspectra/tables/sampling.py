"""The rows on which a file's columns are judged."""

from collections import Counter
from itertools import islice

from aspectra.tables.readers.table import SAMPLE_ROWS, SEARCHED_ROWS, Record, Table
from aspectra.tables.roles import Role, role_of

_JUDGED_CHARACTERS = 2000  # Of each cell.
_MOST_CELLS = 300_000
_ENOUGH_TEXTS = 20


def sample_of(table: Table) -> list[Record]:
    """The first rows and, since most rows may have only a rating, later rows with a text that those lack."""
    records = table.records()
    first_rows = min(SAMPLE_ROWS, _MOST_CELLS // len(table.columns))
    sample = [_clipped(record) for record in islice(records, first_rows)]
    filled = Counter(name for record in sample for name, cell in record.items() if cell)
    roles = {name: role_of(table.questions.get(name, name)) for name in table.columns if filled[name] < _ENOUGH_TEXTS}
    rare = {name for name, role in roles.items() if role not in (Role.OTHER, Role.UNKNOWN)}
    for record in islice(records, SEARCHED_ROWS - first_rows):
        if not rare or len(sample) >= 2 * first_rows:
            break
        if found := [name for name in rare if record.get(name)]:
            sample.append(_clipped(record))
            filled.update(found)
            rare -= {name for name in found if filled[name] >= _ENOUGH_TEXTS}
    return sample


def _clipped(record: Record) -> Record:
    return {name: cell[:_JUDGED_CHARACTERS] if isinstance(cell, str) else cell for name, cell in record.items()}
