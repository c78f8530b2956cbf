"""Every score and analysis in one JSON-ready object: what `aspectra evaluate` prints."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, cast

from aspectra.evaluation.bootstrap import f1_interval, triplet_f1_interval
from aspectra.evaluation.calibration import calibration_error, scores_and_hits
from aspectra.evaluation.matching import Counts, PerText, count_matches, paired_keys
from aspectra.evaluation.mistakes import KINDS, find_mistakes
from aspectra.evaluation.points import KINDS as POINT_KINDS
from aspectra.evaluation.points import count_points, point_hits, score_points
from aspectra.evaluation.retrieval import retrieval_accuracy
from aspectra.evaluation.scores import score_triplets
from aspectra.evaluation.slices import distance_slices, frequency_slices, overlap_slices
from aspectra.schema import Convention, Example, Triplet


def analyze(
    examples: Sequence[Example],
    predicted: PerText,
    training: Iterable[Example] | None = None,
    convention: Convention = "explicit",
) -> dict[str, Any]:
    """Counts, the keys of `score_triplets` and `score_points`, intervals, mistakes and slices.

    The slices by frequency need `training`. `convention` says what a score is the chance of, for the calibration
    error: an exactly right triplet or, if it is "complete", a right point.
    """
    gold = [example["triplets"] for example in examples]
    texts = paired_keys(gold, predicted)
    gold_keys = [key for keys, _ in texts for key in keys]
    kinds = Counter(mistake["kind"] for mistake in find_mistakes(examples, predicted))
    slices = {"distance": distance_slices(examples, predicted), "overlap": overlap_slices(examples, predicted)}
    if training is not None:
        slices["frequency"] = frequency_slices(examples, predicted, training)
    points = {kind: count_points(gold, predicted, kind) for kind in POINT_KINDS}
    return {
        "convention": convention,
        "texts": len(examples),
        **{f"{name}_triplets": count for name, count in count_matches(texts)._asdict().items()},
        "implicit_aspect_triplets": sum(1 for key in gold_keys if key.opinion and not key.aspect),
        "labels_without_opinion": sum(1 for key in gold_keys if not key.opinion),
        **score_triplets(gold, predicted),
        "triplet_f1_interval": list(triplet_f1_interval(gold, predicted)),
        "gold_points": {kind: Counts.total(counts).gold for kind, counts in points.items()},
        **score_points(gold, predicted),
        "point_f1_interval": list(f1_interval(points["point"])),
        "calibration_error": _calibration_error(gold, predicted, convention),
        "retrieval_accuracy": retrieval_accuracy(gold, predicted),
        "mistakes": {kind: kinds[kind] for kind in KINDS},
        "slices": slices,
    }


def _calibration_error(gold: PerText, predicted: PerText, convention: Convention) -> float | None:
    if {"score" in triplet for triplets in predicted for triplet in triplets} != {True}:
        return None
    hits_of = point_hits if convention == "complete" else scores_and_hits
    return calibration_error(*hits_of(gold, cast(Sequence[Sequence[Triplet]], predicted)))
