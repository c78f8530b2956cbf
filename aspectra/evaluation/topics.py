"""Scores on each review's set of topics, and on its set of (topic, sentiment) pairs."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from aspectra.evaluation.bootstrap import f1_interval
from aspectra.evaluation.matching import Counts, PerText, paired
from aspectra.schema import OVERALL

Tag = tuple[str, str | None]  # A topic, and its sentiment if that is known.

# "topic_sentiment" has praise and complaints. Taggers also use neutral for mere mentions, which are no points.
TOPIC_VIEWS = ("topic", "topic_sentiment", "topic_sentiment_with_neutral")


def analyze_topics(gold: Sequence[Collection[Tag]], predicted: PerText) -> dict[str, Any]:
    """Micro-averaged over the reviews. The scores with sentiments are there only if every gold tag has one."""
    texts = list(_tag_sets(gold, predicted))
    has_sentiments = all(sentiment for wanted, _ in texts for _, sentiment in wanted)
    result: dict[str, Any] = {"texts": len(texts)}
    for view in TOPIC_VIEWS if has_sentiments else TOPIC_VIEWS[:1]:
        counts = [_count(*text, view) for text in texts]
        result |= {f"{view}_{measure}": score for measure, score in Counts.total(counts).scores.items()}
        result[f"{view}_f1_interval"] = f1_interval(counts)
    result["by_topic"] = {}
    for name in sorted({topic for wanted, _ in texts for topic, _ in wanted}):
        own = (({tag for tag in tags if tag[0] == name} for tags in text) for text in texts)
        total = Counts.total(_count(wanted, found, TOPIC_VIEWS[has_sentiments]) for wanted, found in own)
        result["by_topic"][name] = total.scores | {"gold": total.gold}
    return result


def topic_mistakes(texts: Sequence[str], gold: Sequence[Collection[Tag]], predicted: PerText) -> Iterator[Any]:
    """Each review whose tags are not all right, with those that were missed and those that are spurious."""
    for row, (text, (wanted, found)) in enumerate(zip(texts, _tag_sets(gold, predicted), strict=True)):
        found = {(topic, None if (topic, None) in wanted else sentiment) for topic, sentiment in found}
        if wanted != found:
            missed, spurious = sorted(wanted - found, key=str), sorted(found - wanted, key=str)
            yield {"row": row, "kind": "topics", "text": text, "gold": missed, "predicted": spurious}


def _tag_sets(gold: Sequence[Collection[Tag]], predicted: PerText) -> Iterator[tuple[set[Tag], set[Tag]]]:
    """`overall` counts only if the gold tags use it."""
    unused = {OVERALL} - {topic for tags in gold for topic, _ in tags}
    for tags, points in paired(gold, predicted):
        yield set(tags), {(topic, p["sentiment"]) for p in points if (topic := p.get("topic")) and topic not in unused}


def _count(wanted: set[Tag], found: set[Tag], view: str) -> Counts:
    if view == "topic":
        wanted, found = {(topic, None) for topic, _ in wanted}, {(topic, None) for topic, _ in found}
    elif view == "topic_sentiment":
        wanted, found = ({tag for tag in tags if tag[1] != "neutral"} for tags in (wanted, found))
    return Counts(len(wanted & found), len(found), len(wanted))
