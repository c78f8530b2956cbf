"""Every score and analysis in one JSON-ready object: what `aspectra evaluate` prints."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from aspectra.evaluation.bootstrap import triplet_f1_interval
from aspectra.evaluation.matching import PerText, count_matches, paired_keys
from aspectra.evaluation.mistakes import KINDS, find_mistakes
from aspectra.evaluation.retrieval import retrieval_accuracy
from aspectra.evaluation.scores import score_triplets
from aspectra.evaluation.slices import distance_slices, frequency_slices, overlap_slices
from aspectra.schema import Example


def analyze(
    examples: Sequence[Example], predicted: PerText, training: Iterable[Example] | None = None
) -> dict[str, Any]:
    """Counts, the keys of `score_triplets`, an interval, mistakes and slices. Those by frequency need `training`."""
    gold = [example["triplets"] for example in examples]
    texts = paired_keys(gold, predicted)
    gold_keys = [key for keys, _ in texts for key in keys]
    kinds = Counter(mistake["kind"] for mistake in find_mistakes(examples, predicted))
    slices = {"distance": distance_slices(examples, predicted), "overlap": overlap_slices(examples, predicted)}
    if training is not None:
        slices["frequency"] = frequency_slices(examples, predicted, training)
    return {
        "texts": len(examples),
        **{f"{name}_triplets": count for name, count in count_matches(texts)._asdict().items()},
        "implicit_aspect_triplets": sum(1 for key in gold_keys if key.opinion and not key.aspect),
        "labels_without_opinion": sum(1 for key in gold_keys if not key.opinion),
        **score_triplets(gold, predicted),
        "triplet_f1_interval": list(triplet_f1_interval(gold, predicted)),
        "retrieval_accuracy": retrieval_accuracy(gold, predicted),
        "mistakes": {kind: kinds[kind] for kind in KINDS},
        "slices": slices,
    }
