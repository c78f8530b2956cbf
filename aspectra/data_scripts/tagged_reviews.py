"""Reviews that are tagged with topics as a whole: no tag says which words it is about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from aspectra.data_scripts.label_files import read_labels
from aspectra.data_scripts.labels import sentiment_named
from aspectra.errors import AspectraError, parameter
from aspectra.schema import Example, Sentiment
from aspectra.tables import Review, Reviews
from aspectra.tables.cells import cell_text
from aspectra.tables.columns import find_column, listing

Tag = tuple[str, Sentiment | None]  # A topic, and the review's sentiment about it if that is known.

_TOPIC_COLUMN = re.compile(r"(topic|theme|tag|label|category|categorie)s?", re.IGNORECASE)
_SENTIMENT_COLUMN = re.compile(r"sentiments?|polarity", re.IGNORECASE)
_LISTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_WITH_SENTIMENT = re.compile(r"(?P<topic>.*[^\s.:=#(])\s*[.:=#(]\s*(?P<sentiment>[a-z]+|[-+]?[01])\)?", re.IGNORECASE)
_SIGNS: dict[str, Sentiment] = {"1": "positive", "+1": "positive", "-1": "negative", "0": "neutral"}
_TICKED, _UNTICKED = {"1", "1.0", "x", "y", "yes", "true"}, {"", "0", "0.0", "n", "no", "false"}


class TaggedReview(NamedTuple):
    text: str
    tags: tuple[Tag, ...]

    @classmethod
    def of_example(cls, example: Example) -> "TaggedReview":
        tags = ((topic, label["sentiment"]) for label in example["triplets"] if (topic := label.get("topic")))
        return cls(example["text"], tuple(dict.fromkeys(tags)))


def topic_names(reviews: Iterable[TaggedReview]) -> list[str]:
    return sorted({topic for review in reviews for topic, _ in review.tags})


def read_tagged_reviews(reviews: Reviews, topic_column: Sequence[str] = ()) -> list[TaggedReview]:
    """The reviews of a table, with their tags. Rows with the same text are one review.

    Args:
        topic_column: Columns that list topics, or that are each named after a topic and hold a tick or a sentiment.
            By default the one with a name such as `topics`, `tags` or `category`.
    """
    rows = list(reviews.keeping(*topic_column))
    if not topic_column and any(row.triplets for row in rows):
        examples = read_labels([{"text": row.text, "triplets": row.triplets or []} for row in rows])
        tagged = list(map(TaggedReview.of_example, examples))
    else:
        columns = topic_column or [_topic_column(rows)]
        cells = [row.kept if topic_column else row.record for row in rows]
        ticked = {name for name in columns if all(_is_tick(of_row.get(name)) for of_row in cells)}
        tagged = [
            TaggedReview(_text(row, columns), tuple(_tags(row, {name: of_row.get(name) for name in columns}, ticked)))
            for row, of_row in zip(rows, cells, strict=True)
        ]
    spellings: dict[str, str] = {}
    by_text: dict[str, dict[Tag, None]] = {}
    for text, tags in tagged:
        if text.strip():
            spelled = ((spellings.setdefault(topic.casefold(), topic), sentiment) for topic, sentiment in tags)
            by_text.setdefault(text, {}).update(dict.fromkeys(spelled))
    if not spellings:
        raise AspectraError("No review is tagged with a topic.")
    return [TaggedReview(text, tuple(tags)) for text, tags in by_text.items()]


def parse_tags(cell: Any) -> list[Tag]:
    """`price; delivery`, `price: negative` or `['price.-1']`. Commas divide the topics only if nothing else does."""
    if isinstance(cell, list):
        items = list(map(cell_text, cell))
    elif (text := cell_text(cell)).startswith("[") and text.endswith("]"):
        items = [single or double for single, double in _LISTED.findall(text)] or text[1:-1].split(",")
    else:
        items = re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text)
    tags: list[Tag] = []
    for item in filter(None, (" ".join(item.split()) for item in items)):
        parts = _WITH_SENTIMENT.fullmatch(item)
        sentiment = _sentiment(parts["sentiment"]) if parts and not parts["topic"][-1].isdigit() else None
        tags.append((parts["topic"], sentiment) if parts and sentiment else (item, None))
    return tags


def _topic_column(rows: Sequence[Review]) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in row.record))
    if len(likely := [name for name in columns if _TOPIC_COLUMN.fullmatch(name)]) != 1:
        raise AspectraError(
            f"It is not clear which column has the topics. Give {parameter('topic_column')}, one of {listing(columns)}."
        )
    return likely[0]


def _text(row: Review, topic_columns: Sequence[str]) -> str:
    """A column of tags can pass for one that the customer wrote."""
    tags = {find_column(name, list(row.record)) for name in topic_columns if row.kept.get(name) is not None}
    return "\n\n".join(cell.passage for cell in row.passages if cell.column not in {*tags, *topic_columns})


def _tags(row: Review, cells: dict[str, Any], ticked: set[str]) -> Iterator[Tag]:
    """A sentiment column speaks for the tags of its row that have no sentiment of their own."""
    of_row = next((_sentiment(cell) for name, cell in row.record.items() if _SENTIMENT_COLUMN.fullmatch(name)), None)
    for name, cell in cells.items():
        if name not in ticked:
            yield from ((topic, sentiment or of_row) for topic, sentiment in parse_tags(cell))
        elif (answer := cell_text(cell).casefold()) not in _UNTICKED:
            yield name, of_row if answer in _TICKED else _sentiment(answer)


def _is_tick(cell: Any) -> bool:
    return cell_text(cell).casefold() in _TICKED | _UNTICKED or bool(_sentiment(cell))


def _sentiment(cell: Any) -> Sentiment | None:
    return _SIGNS.get(cell_text(cell).removesuffix(".0")) or sentiment_named(cell)
