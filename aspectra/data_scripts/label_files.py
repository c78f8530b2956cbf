"""Users' labels, in any of the formats that they have them in."""

import json
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import zip_longest
from pathlib import Path
from typing import Any

from aspectra.data_scripts.annotations.scan import LabelScan
from aspectra.data_scripts.annotations.sources import file_entries, object_entries
from aspectra.errors import PARAMETER, AspectraError
from aspectra.schema import Example, Label
from aspectra.tables.readers.sources import SUFFIXES, Source
from aspectra.tables.readers.table import ReadOptions
from aspectra.tables.reviews import reading
from aspectra.tables.writers.atomic import atomic_output

logger = logging.getLogger(__name__)

# A file, a `datasets.Dataset`, a pandas `DataFrame` or a list of dicts.
Labels = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def read_labels(labels: Labels, *, needs_opinions: bool = False) -> list[Example]:
    """The examples, with every offset filled in and checked. A wrong label is an error that names its place."""
    try:
        scan = scan_labels(labels, needs_opinions=needs_opinions)
    except AspectraError as error:
        if PARAMETER.search(str(error)):
            raise AspectraError(f"{error} `aspectra data check` takes that option, and converts with -o.") from None
        raise
    scan.raise_faults(is_file=isinstance(labels, str | os.PathLike))
    for note in scan.notes:
        logger.warning(note)
    return scan.examples


def scan_labels(labels: Labels, options: ReadOptions | None = None, *, needs_opinions: bool = False) -> LabelScan:
    """Read to the end, past wrong labels. Only a source that cannot be read at all is an error."""
    if isinstance(labels, str | os.PathLike):
        path, options = Path(labels).expanduser(), options or ReadOptions()
        if path.is_dir() or not path.exists():
            raise AspectraError(f"There is no label file {labels}.")
        scan, source = LabelScan(str(labels), needs_opinions), Source(str(path), options.encoding)
        with reading(source):
            scan.read(file_entries(source, options))
    else:
        scan = LabelScan(f"The {type(labels).__name__}", needs_opinions)
        scan.read(object_entries(labels))
    if not scan.examples and not scan.faults:
        raise AspectraError(f'{scan.source} is empty: expected labels like {{"text": ..., "triplets": [...]}}')
    return scan


def read_predictions(path: str | Path, texts: Sequence[str]) -> list[list[Label]]:
    """The triplets that a label file gives to each of `texts`, which it must hold exactly and in order."""
    examples = read_labels(path)
    for row, (example, text) in enumerate(zip(examples, texts, strict=False)):
        if example["text"] != text:
            at = next(i for i, (one, other) in enumerate(zip_longest(example["text"], text)) if one != other)
            raise AspectraError(
                f"{path}, row {row}: the text is not the gold one, {text!r:.80}. "
                f"From character {at} it has {example['text'][at:]!a:.40} in place of {text[at:]!a:.40}"
            )
    if len(examples) != len(texts):
        raise AspectraError(f"{path} has {len(examples)} texts, but there are {len(texts)} gold ones.")
    return [example["triplets"] for example in examples]


def json_lines_output(path: Path, inputs: Iterable[Path | None] = ()) -> AbstractContextManager[Path]:
    """`atomic_output` for JSON lines, which never go under a table's name."""
    if SUFFIXES.get(path.suffix.lower()) in ("csv", "excel", "parquet"):
        raise AspectraError(f"This writes JSON lines: expected an output that ends in .jsonl, found {path}.")
    return atomic_output(path, [str(name) for name in inputs if name])


def write_json_lines(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    """Write examples, or any other records, as readable UTF-8."""
    # Half of a surrogate pair, as in a text cut inside an emoji, becomes its JSON escape.
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
