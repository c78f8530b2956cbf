"""Users' label files: a JSON object a line, `{"text": ..., "triplets": [...]}`."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from aspectra.data_scripts.labels import labelled
from aspectra.errors import AspectraError
from aspectra.evaluation.matching import Span
from aspectra.schema import SENTIMENTS, Example, Label


def read_labels(path: str | Path) -> list[Example]:
    """The file's examples, with every offset filled in and checked. Blank lines and unknown keys are ignored."""
    examples = []
    with Path(path).open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if record := line.decode("utf-8-sig").strip():
                    examples.append(_example(json.loads(record)))
            except UnicodeDecodeError:
                raise AspectraError(f"{path}, line {number}: not UTF-8 text") from None
            except json.JSONDecodeError as error:
                raise AspectraError(
                    f"{path}, line {number}: expected a JSON object on one line ({error.msg}, column {error.colno})"
                ) from None
            except AspectraError as error:
                raise AspectraError(f"{path}, line {number}: {error}") from None
    if not examples:
        raise AspectraError(f'{path} is empty: expected lines like {{"text": ..., "triplets": [...]}}')
    return examples


def read_predictions(path: str | Path, texts: Sequence[str]) -> list[list[Label]]:
    """The triplets that a label file gives to each of `texts`, which it must hold exactly and in order."""
    examples = read_labels(path)
    for row, (example, text) in enumerate(zip(examples, texts, strict=False)):
        if example["text"] != text:
            raise AspectraError(
                f"{path}, row {row}: the text is {example['text']!r:.80}, but the gold one is {text!r:.80}"
            )
    if len(examples) != len(texts):
        raise AspectraError(f"{path} has {len(examples)} texts, but there are {len(texts)} gold ones.")
    return [example["triplets"] for example in examples]


def write_json_lines(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    """Write examples, or any other records, as readable UTF-8."""
    # Half of a surrogate pair, as in a text cut inside an emoji, becomes its JSON escape.
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _example(record: Any) -> Example:
    _require_keys(record, "text", "triplets")
    text, triplets = record["text"], record["triplets"]
    if not isinstance(text, str):
        raise AspectraError(f'"text" must be a string, not {text!r:.60}')
    if not isinstance(triplets, list):
        raise AspectraError(f'"triplets" must be a list, not {triplets!r:.60}')
    return Example(text=text, triplets=[_label(text, triplet) for triplet in triplets])


def _label(text: str, triplet: Any) -> Label:
    _require_keys(triplet, "aspect", "sentiment")
    if triplet["sentiment"] not in SENTIMENTS:
        raise AspectraError(f"the sentiment {triplet['sentiment']!r} is not one of {', '.join(SENTIMENTS)}")
    return labelled(text, _span(text, triplet, "aspect"), _span(text, triplet, "opinion"), triplet["sentiment"])


def _require_keys(record: Any, *keys: str) -> None:
    if not isinstance(record, dict) or not record.keys() >= set(keys):
        found = f"the keys {list(record)}" if isinstance(record, dict) else f"{record!r:.60}"
        raise AspectraError(f"expected an object with the keys {list(keys)}, found {found}")


def _span(text: str, triplet: dict[str, Any], role: str) -> Span | None:
    term, start, end = (triplet.get(key) for key in (role, f"{role}_start", f"{role}_end"))
    has_offsets = (start, end) != (None, None)
    if term is None and not has_offsets:
        return None
    if not isinstance(term, str) or not term.strip():
        raise AspectraError(f"the {role} must be a piece of the text, or null with no offsets, not {term!r}")
    if not has_offsets:
        return _only_mention(text, term, role)
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        raise AspectraError(
            f"{role}_start and {role}_end must be rising integers from 0 to {len(text)}, not {start!r} and {end!r}"
        )
    if text[start:end] != term:
        raise AspectraError(f"the {role} is {term!r}, but text[{start}:{end}] is {text[start:end]!r}")
    return start, end


def _only_mention(text: str, term: str, role: str) -> Span:
    """A mention inside a word ("rice" in "price") counts only where no mention stands on its own."""
    pattern = re.escape(term)
    mentions = list(re.finditer(rf"(?<!\w)(?={pattern}(?!\w))", text)) or list(re.finditer(f"(?={pattern})", text))
    if not mentions:
        raise AspectraError(f"the {role} {term!r} is not in the text (case and spacing must match)")
    if len(mentions) > 1:
        raise AspectraError(f"the {role} {term!r} occurs {len(mentions)} times: add {role}_start and {role}_end")
    return mentions[0].start(), mentions[0].start() + len(term)
