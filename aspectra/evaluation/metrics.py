"""The scores as Hugging Face `evaluate` metrics. They are local: nothing is fetched from the hub."""

from collections.abc import Iterable, Mapping
from typing import Any

from aspectra.errors import require_extra
from aspectra.schema import OFFSETS

require_extra("train", "datasets", "evaluate")

from datasets import Features, List, Value  # noqa: E402
from evaluate import Metric, MetricInfo  # noqa: E402

from aspectra.evaluation.matching import PerText  # noqa: E402
from aspectra.evaluation.points import score_points  # noqa: E402
from aspectra.evaluation.retrieval import retrieval_accuracy  # noqa: E402
from aspectra.evaluation.scores import score_triplets  # noqa: E402
from aspectra.evaluation.sentiments import score_sentiments  # noqa: E402

_SENTIMENT = {"sentiment": Value("string")}
_OPTIONAL = {"request": Value("bool"), "score": Value("float64"), "evidence": List(_SENTIMENT)}
_TRIPLETS = List(dict.fromkeys(OFFSETS, Value("int32")) | _SENTIMENT | _OPTIONAL)

_Triplets = Iterable[Mapping[str, Any]]


class _TripletMetric(Metric):
    """Takes triplets as the pipeline and the corpora give them. `evaluate` itself fails on a key it was not told of."""

    def _info(self) -> MetricInfo:
        return MetricInfo(
            description=self.__doc__ or "",
            citation="",
            inputs_description="predictions, references: a list of triplets for each text.",
            features=Features({"predictions": _TRIPLETS, "references": _TRIPLETS}),
        )

    def add(self, *, prediction: _Triplets = (), reference: _Triplets = (), **kwargs: Any) -> None:
        """Add one text's triplets."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def add_batch(
        self, *, predictions: Iterable[_Triplets] = (), references: Iterable[_Triplets] = (), **kwargs: Any
    ) -> None:
        """Add several texts' triplets."""
        super().add_batch(predictions=_declared(predictions), references=_declared(references), **kwargs)


class TripletScores(_TripletMetric):
    """Precision, recall and F1 of triplets and their parts, on exact offsets."""

    def _compute(self, predictions: PerText, references: PerText) -> dict[str, float]:
        return score_triplets(references, predictions)


class PointScores(_TripletMetric):
    """Precision, recall and F1 of points, complaints, praise and requests, on spans that overlap."""

    def _compute(self, predictions: PerText, references: PerText) -> dict[str, float]:
        return score_points(references, predictions)


class RetrievalAccuracy(_TripletMetric):
    """The share of retrieved neighbours that have the gold sentiment. The predictions need their evidence."""

    def _compute(self, predictions: PerText, references: PerText) -> dict[str, float | None]:
        return {"retrieval_accuracy": retrieval_accuracy(references, predictions)}


class SentimentScores(_TripletMetric):
    """Accuracy and macro-F1 for given aspects. The predictions are the classifier's results."""

    def _compute(self, predictions: PerText, references: PerText) -> dict[str, float]:
        return score_sentiments(references, predictions)


def _declared(texts: Iterable[_Triplets]) -> list[list[dict[str, Any]]]:
    return [
        [
            {key: triplet[key] for key in ("aspect_start", "aspect_end", "sentiment")}
            | {key: triplet.get(key) for key in ("opinion_start", "opinion_end")}
            | {"request": bool(triplet.get("request")), "score": triplet.get("score", 1.0)}
            | {"evidence": [{"sentiment": neighbor["sentiment"]} for neighbor in triplet.get("evidence", [])]}
            for triplet in triplets
        ]
        for triplets in texts
    ]
