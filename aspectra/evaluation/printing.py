"""The results of `analyze` and `analyze_sentiments` as lines for a person to read, in percent."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from aspectra.evaluation.bootstrap import FEW_TEXTS
from aspectra.evaluation.points import KINDS
from aspectra.evaluation.scores import VIEWS
from aspectra.evaluation.topics import TOPIC_VIEWS
from aspectra.schema import SENTIMENTS

_MEASURES = ("precision", "recall", "f1")
_CONVENTIONS = {
    "explicit": "explicit, the papers' task: opinion words with a named aspect",
    "complete": "complete: events, requests and opinions with no named aspect count too",
}


def triplet_lines(result: Mapping[str, Any]) -> Iterator[str]:
    is_complete = result["convention"] == "complete"
    counts = (f"{result[f'{kind}_triplets']:,} {kind}" for kind in ("gold", "predicted", "correct"))
    yield f"Texts: {result['texts']:,}. Triplets: {', '.join(counts)}."
    yield f"Convention: {_CONVENTIONS[result['convention']]}."
    if (output := result.get("model_convention", result["convention"])) != result["convention"]:
        yield f"This model gives only the {output} convention."
    if output == "explicit" and (count := result["implicit_aspect_triplets"]):
        yield f"Gold triplets with an implicit aspect, which count against recall: {count:,}."
    if count := result["labels_without_opinion"]:
        yield f"Labels with no opinion, which count only in the two aspect scores: {count:,}."
    if is_complete:
        yield _with_interval("Point F1", result, "point_f1")
    yield _with_interval("Triplet F1", result, "triplet_f1")
    yield from _few_texts(result)
    if result["calibration_error"] is not None:
        yield f"Calibration error {100 * result['calibration_error']:.2f}."
    if result["retrieval_accuracy"] is not None:
        yield f"Retrieval accuracy {100 * result['retrieval_accuracy']:.2f}."
    yield "Mistakes: " + ", ".join(f"{count:,} {kind}" for kind, count in result["mistakes"].items()) + "."
    kinds = [kind for kind in KINDS if result["gold_points"][kind]]
    points = [_heading("Overlapping spans", "gold")]
    points += [_row(kind, _measures(result, kind), result["gold_points"][kind]) for kind in kinds]
    exact = [_heading("Exact spans"), *(_row(view, _measures(result, view)) for view in VIEWS)]
    yield from points + exact if is_complete else exact + points
    for group, slices in result["slices"].items():
        yield _heading(f"By {group}", "gold")
        for name, scores in slices.items():
            yield _row(name, [scores[measure] for measure in _MEASURES], scores["gold"])


def sentiment_lines(result: Mapping[str, Any]) -> Iterator[str]:
    yield f"Texts: {result['texts']:,}. Given aspects: {result['given_aspects']:,}."
    for cause, count in result["labels_left_out"].items():
        yield f"Left out {count:,} labels with {cause}."
    yield f"{_with_interval('Accuracy', result, 'accuracy')} Macro-F1 {100 * result['macro_f1']:.2f}."
    yield from _few_texts(result)
    yield _heading("")
    for sentiment in SENTIMENTS:
        yield _row(sentiment, _measures(result, f"{sentiment}_aspect"))
    yield f"\n{'Gold, predicted as':<24}{''.join(f'{sentiment:>11}' for sentiment in SENTIMENTS)}"
    for sentiment, counts in result["confusion"].items():
        yield f"{sentiment:<24}{''.join(f'{count:>11,}' for count in counts.values())}"


def topic_lines(result: Mapping[str, Any]) -> Iterator[str]:
    yield f"Texts: {result['texts']:,}. Topics: {len(result['by_topic']):,}."
    if "topic_sentiment_f1" in result:
        yield _with_interval("F1 on each review's (topic, sentiment) pairs", result, "topic_sentiment_f1")
    yield _with_interval("F1 on each review's topics", result, "topic_f1")
    yield from _few_texts(result)
    yield _heading("")
    for view, name in zip(TOPIC_VIEWS, ("topic", "topic and sentiment", "the same, with neutral"), strict=True):
        if f"{view}_f1" in result:
            yield _row(name, _measures(result, view))
    yield _heading("By topic", "gold")
    for name, scores in result["by_topic"].items():
        shown = name if len(name) < 24 else f"…{name[-22:]}"
        yield _row(shown, [scores[measure] for measure in _MEASURES], scores["gold"])


def _with_interval(name: str, result: Mapping[str, Any], key: str) -> str:
    low, high = result[f"{key}_interval"]
    return f"{name} {100 * result[key]:.2f}, 95% interval {100 * low:.2f} to {100 * high:.2f}."


def _few_texts(result: Mapping[str, Any]) -> Iterator[str]:
    if result["texts"] < FEW_TEXTS:
        yield f"With fewer than {FEW_TEXTS} texts, these scores are rough, and even the interval may be too narrow."


def _measures(result: Mapping[str, Any], name: str) -> list[float]:
    return [result[f"{name}_{measure}"] for measure in _MEASURES]


def _row(name: str, scores: Iterable[float], gold: object = "") -> str:
    return f"{name.replace('_', ' '):<24}{''.join(f'{100 * score:>11.2f}' for score in scores)}{gold:>8}".rstrip()


def _heading(name: str, last: str = "") -> str:
    return f"\n{name:<24}{'precision':>11}{'recall':>11}{'F1':>11}{last:>8}".rstrip()
