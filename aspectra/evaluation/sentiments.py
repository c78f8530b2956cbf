"""Scores for given aspects: accuracy and macro-F1."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import mean
from typing import Any

from aspectra.evaluation.bootstrap import f1_interval
from aspectra.evaluation.matching import Counts, paired
from aspectra.evaluation.mistakes import Mistake
from aspectra.schema import SENTIMENTS, Example, Sentiment, Span

# Labels, triplets or the classifier's results.
Labels = Sequence[Mapping[str, Any]]


def aspect_sentiments(labels: Labels) -> dict[Span, Sentiment]:
    """Each aspect's sentiment. One whose labels disagree is left out, as SemEval's "conflict" is by convention."""
    found: dict[Span, set[Sentiment]] = {}
    for label in labels:
        if label["aspect_start"] is not None:
            found.setdefault(_span(label), set()).add(label["sentiment"])
    return {span: sentiments.pop() for span, sentiments in found.items() if len(sentiments) == 1}


def unusable_labels(examples: Iterable[Example]) -> Counter[str]:
    """The labels that `aspect_sentiments` leaves out, by cause."""
    causes = Counter[str]()
    for example in examples:
        usable = aspect_sentiments(example["triplets"])
        for label in example["triplets"]:
            if _span(label) not in usable:
                causes["no aspect in the text" if label["aspect"] is None else "sentiments that disagree"] += 1
    return causes


def gold_items(examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
    """The classifier's input for the labelled aspects."""
    for example in examples:
        spans = aspect_sentiments(example["triplets"])
        yield {"text": example["text"], "aspects": [{"start": start, "end": end} for start, end in spans]}


def score_sentiments(gold: Sequence[Labels], predicted: Sequence[Labels]) -> dict[str, float]:
    """`accuracy`, `macro_f1`, and each sentiment's scores, from 0 to 1. A gold aspect with no prediction is wrong."""
    confusion = Counter(pair for text in _paired(gold, predicted) for pair in text.values())
    counts = {
        sentiment: Counts(
            confusion[sentiment, sentiment],
            sum(count for (_, found), count in confusion.items() if found == sentiment),
            sum(count for (wanted, _), count in confusion.items() if wanted == sentiment),
        )
        for sentiment in SENTIMENTS
    }
    return {
        "accuracy": sum(count.correct for count in counts.values()) / max(confusion.total(), 1),
        "macro_f1": mean([count.scores["f1"] for count in counts.values() if any(count)] or [0.0]),
        **{
            f"{sentiment}_aspect_{measure}": score
            for sentiment, count in counts.items()
            for measure, score in count.scores.items()
        },
    }


def count_sentiments(gold: Sequence[Labels], predicted: Sequence[Labels]) -> list[Counts]:
    """Each text's counts. With one prediction for each label, their F1 is the accuracy."""
    return [Counts(sum(a == b for a, b in text.values()), len(text), len(text)) for text in _paired(gold, predicted)]


def analyze_sentiments(examples: Sequence[Example], predicted: Sequence[Labels]) -> dict[str, Any]:
    """Counts, the keys of `score_sentiments`, an interval, and `confusion[gold][predicted]`."""
    gold = [example["triplets"] for example in examples]
    texts = _paired(gold, predicted)
    confusion = Counter(pair for text in texts for pair in text.values())
    return {
        "texts": len(examples),
        "given_aspects": confusion.total(),
        "labels_left_out": dict(unusable_labels(examples)),
        **score_sentiments(gold, predicted),
        "accuracy_interval": list(f1_interval(count_sentiments(gold, predicted))),
        "confusion": {wanted: {found: confusion[wanted, found] for found in SENTIMENTS} for wanted in SENTIMENTS},
    }


def sentiment_mistakes(examples: Sequence[Example], predicted: Sequence[Labels]) -> Iterator[Mistake]:
    """Each gold aspect that got the wrong sentiment, or none."""
    texts = _paired([example["triplets"] for example in examples], predicted)
    for row, (example, results, text) in enumerate(zip(examples, predicted, texts, strict=True)):
        for span, (wanted, found) in text.items():
            if wanted != found:
                gold, result = (_first_at(span, labels) for labels in (example["triplets"], results))
                kind = "sentiment" if result else "missed"
                yield Mistake(row=row, kind=kind, text=example["text"], gold=gold, predicted=result)


def _paired(gold: Sequence[Labels], predicted: Sequence[Labels]) -> list[dict[Span, tuple[str, str | None]]]:
    """For each text's gold aspects, the gold and the predicted sentiment."""
    return [
        {span: (sentiment, found.get(span)) for span, sentiment in wanted.items()}
        for wanted, found in (map(aspect_sentiments, text) for text in paired(gold, predicted))
    ]


def _first_at(span: Span, labels: Labels) -> Any:
    return next((label for label in labels if _span(label) == span), None)


def _span(label: Mapping[str, Any]) -> Span:
    return label["aspect_start"], label["aspect_end"]
