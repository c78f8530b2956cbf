"""The exports of Label Studio and doccano: spans, and relations between them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from aspectra.data_scripts.annotations.offsets import countings, trimmed
from aspectra.data_scripts.annotations.rows import WHOLE_TEXT_LABELS
from aspectra.data_scripts.labels import REQUEST, labelled, sentiment_named
from aspectra.errors import AspectraError
from aspectra.evaluation.matching import key_of
from aspectra.schema import Example, Label, Sentiment, Span
from aspectra.tables.columns import is_text_name, listing
from aspectra.text.words import WORD

_ROLES = {"aspect": "aspect", "target": "aspect", "opinion": "opinion"}  # In this order: `Opinion Target` is an aspect.
_TOPIC = re.compile(r"topic ?[:=](.*)", re.IGNORECASE | re.DOTALL)
_NO_POINT = re.compile(r"none|nothing|no[ _-]?(opinion|aspect|triplet|point|sentiment)s?", re.IGNORECASE)


@dataclass(frozen=True)
class _Mark:
    """A marked span. Its tags, such as `Aspect` or `opinion-POS`, give its role and perhaps a sentiment."""

    span: Span
    tags: tuple[str, ...]
    shown: str | None = None  # The text that the tool says it covers.

    @property
    def role(self) -> str | None:
        return next((role for word, role in _ROLES.items() if word in _words(self.tags)), None)


# The ids of two marks, in either order, and the relation's own tags.
_Relation = tuple[Any, Any, Sequence[str]]


def is_label_studio(record: Mapping[str, Any]) -> bool:
    return "triplets" not in record and isinstance(record.get("data"), Mapping)


def is_doccano(record: Mapping[str, Any]) -> bool:
    """Also Label Studio's JSON-MIN. Both repeat the keys that were imported, such as a draft's `triplets`."""
    has_spans = "text" in record and any(isinstance(record.get(key), list) for key in ("entities", "label"))
    return has_spans and ("triplets" not in record or "Comments" in record or "annotation_id" in record)


def label_studio_task(task: Mapping[str, Any]) -> Example | None:
    """A task of the full JSON export, or None if nobody has labelled it."""
    annotations = [annotation for annotation in task.get("annotations") or () if not annotation.get("was_cancelled")]
    annotations = [annotation for annotation in annotations if annotation.get("ground_truth")] or annotations
    if not annotations:
        return None
    text = _task_text(task["data"])
    first, *others = (_annotation(text, annotation["result"]) for annotation in annotations)
    if any(set(map(key_of, labels)) != set(map(key_of, first)) for labels in others):
        raise AspectraError(f"its {len(annotations)} annotations differ: keep one, or mark one as the ground truth")
    return Example(text=text, triplets=first)


def doccano_document(record: Mapping[str, Any]) -> Example:
    """A line of the JSONL export: `entities` and `relations`, or just spans under `label`."""
    spans = record.get("label") or ()
    if any(isinstance(span, Mapping) for span in spans):
        raise AspectraError("Label Studio's JSON-MIN leaves the relations out: export as JSON")
    if any(isinstance(span, str) for span in spans):
        return Example(text=record["text"], triplets=_whole_text("doccano's classification", spans))
    if record.get("cats") and not (spans or record.get("entities")):
        return Example(text=record["text"], triplets=_whole_text("doccano's classification", record["cats"]))
    marks = {f"span {i}": _Mark((start, end), (tag,)) for i, (start, end, tag) in enumerate(spans)}
    marks |= {e["id"]: _Mark((e["start_offset"], e["end_offset"]), (e["label"],)) for e in record.get("entities", ())}
    relations = [(r["from_id"], r["to_id"], [r.get("type") or ""]) for r in record.get("relations", ())]
    return Example(text=record["text"], triplets=_labels(record["text"], marks, relations))


def _task_text(data: Mapping[str, Any]) -> str:
    strings = [key for key, value in data.items() if isinstance(value, str)]
    keys = ["text"] if "text" in strings else list(filter(is_text_name, strings)) or strings
    if len(keys) != 1:
        raise AspectraError(f"expected the review under data.text, found {listing(list(data))}")
    return data[keys[0]]


def _annotation(text: str, results: Sequence[Mapping[str, Any]]) -> list[Label]:
    marks: dict[Any, _Mark] = {}
    relations: list[_Relation] = []
    for_whole_text: list[str] = []
    for position, result in enumerate(results):
        if result["type"] == "relation":
            relations.append((result["from_id"], result["to_id"], result.get("labels") or ()))
        elif "start" not in (value := result["value"]):
            for_whole_text += _tags(result) or [result["type"]]
        elif type(value["start"]) is not int:
            raise AspectraError(
                f"this region is of Label Studio's HyperText, Paragraphs or Audio tag ({result['type']}), which does "
                "not count the text's characters: label the reviews in a project with the Text tag"
            )
        else:  # A choice for a region repeats the region's id.
            name, shown = result.get("id", position), value.get("text")
            mark = marks.get(name) or _Mark((value["start"], value["end"]), ())
            shown = shown if isinstance(shown, str) else mark.shown
            marks[name] = _Mark(mark.span, (*mark.tags, *_tags(result)), shown)
    if for_whole_text and not (marks or relations):
        return _whole_text("Label Studio's choice", for_whole_text)
    return _labels(text, marks, relations)


def _tags(result: Mapping[str, Any]) -> list[str]:
    """What was chosen for a region. The answer to a control named `topic` becomes the tag `topic:answer`."""
    value = result["value"]
    chosen = [*value.get("labels", ()), *value.get("choices", ())]
    if str(result.get("from_name")).lower() not in ("topic", "topics"):
        return chosen
    typed = value["text"] if isinstance(value.get("text"), list) else []
    return [f"topic:{answer}" for answer in (*chosen, *typed, *(path[-1] for path in value.get("taxonomy", ())))]


def _whole_text(kind: str, choices: Sequence[str]) -> list[Label]:
    """A text with a verdict and no spans is not a text with no point, unless the verdict says so."""
    if not all(_NO_POINT.fullmatch(choice.strip()) for choice in choices):
        raise AspectraError(f"there is only {kind} for the whole text, {listing(choices)}. {WHOLE_TEXT_LABELS}")
    return []


def _labels(text: str, marks: dict[Any, _Mark], relations: Sequence[_Relation]) -> list[Label]:
    """A label for each relation, and one for each mark that has none."""
    marks = _placed(text, _with_topics(marks))
    linked = {name for relation in relations for name in relation[:2]}
    if unknown := linked - marks.keys():
        raise AspectraError(f"a relation names the span {unknown.pop()!r}, which is not there")
    return [
        *(_label(text, [marks[one], marks[other]], tags) for one, other, tags in relations),
        *(_label(text, [mark], ()) for name, mark in marks.items() if name not in linked),
    ]


def _with_topics(marks: dict[Any, _Mark]) -> dict[Any, _Mark]:
    """A mark that only names a topic gives it to the other marks of the same span."""
    topics = {mark.span: mark for mark in marks.values() if mark.tags and all(map(_TOPIC.fullmatch, mark.tags))}
    others = {name: mark for name, mark in marks.items() if mark not in topics.values()}
    if alone := topics.keys() - {mark.span for mark in others.values()}:
        raise AspectraError(f"the span of {topics[alone.pop()].tags[0]!r} must also be an Aspect or an Opinion")
    return {
        name: replace(mark, tags=mark.tags + topics[mark.span].tags) if mark.span in topics else mark
        for name, mark in others.items()
    }


def _label(text: str, marks: Sequence[_Mark], tags: Sequence[str]) -> Label:
    terms = " and ".join(repr(text[slice(*mark.span)]) for mark in marks)
    spans = {mark.role: mark.span for mark in marks}
    if len(spans) < len(marks) or spans.keys() == {None}:
        raise AspectraError(f"expected an Aspect, an Opinion or one of each in the span labels of {terms}")
    aspect, opinion = (spans.get(role, spans.get(None)) for role in ("aspect", "opinion"))
    # The relation's tags come first and the aspect's last: one aspect can have several opinions.
    own = [tag for mark in sorted(marks, key=lambda mark: mark.role == "aspect") for tag in mark.tags]
    label = labelled(text, aspect, opinion, _sentiment(terms, tags, own))
    if label["sentiment"] == "negative" and REQUEST in _words([*tags, *own]):
        label["request"] = True
    if topics := [topic[1] for topic in map(_TOPIC.fullmatch, [*tags, *own]) if topic]:
        label["topic"] = topics[0]
    return label


def _sentiment(terms: str, *tag_lists: Sequence[str]) -> Sentiment:
    """The sentiment in the first list of tags that names one."""
    for tags in tag_lists:
        named = (sentiment_named("negative" if word == REQUEST else word) for word in _words(tags))
        if len(sentiments := set(filter(None, named))) > 1:
            raise AspectraError(f"there are several sentiments for {terms}: put the right one on the relation")
        if sentiments:
            return sentiments.pop()
    raise AspectraError(f"there is no sentiment for {terms}: put one on a relation or in a span's label")


def _words(tags: Sequence[str]) -> list[str]:
    """The words of the tags that are not topics."""
    tags = [tag for tag in tags if not _TOPIC.fullmatch(tag)]
    return [word.lower() for tag in tags for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", tag)]


def _placed(text: str, marks: dict[Any, _Mark]) -> dict[Any, _Mark]:
    """The marks in Python's offsets, by the way of counting under which most of them start and end with a word."""
    words = [word.span() for word in WORD.finditer(text)]
    starts, ends = {start for start, _ in words}, {end for _, end in words}

    def fit(spans: dict[Any, Span | None]) -> tuple[int, int]:
        found = list(filter(None, spans.values()))
        return len(found), sum((start in starts) + (end in ends) for start, end in found)

    readings = ({name: _span(text, mark, counting) for name, mark in marks.items()} for counting in countings(text))
    placed = {}
    for name, span in max(readings, key=fit).items():
        if span is None:
            (start, end), term = marks[name].span, marks[name].shown or marks[name].tags
            raise AspectraError(f"the span {term!r} does not fit text[{start}:{end}], {text[start:end]!r}")
        placed[name] = replace(marks[name], span=span)
    return placed


def _span(text: str, mark: _Mark, counting: Mapping[int, int]) -> Span | None:
    """Where the mark stands by this way of counting, unless it cannot be there."""
    if not counting.keys() >= set(mark.span):
        return None
    start, end = (counting[count] for count in mark.span)
    term = "".join(text[start:end].split())
    if mark.shown is not None and term not in {"".join(s.split()) for s in (mark.shown, mark.shown.replace("\\n", ""))}:
        return None
    return trimmed(text, start, end) if term else None
