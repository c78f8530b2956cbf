"""Whether a retrieval model consults training triplets of the right sentiment."""

from typing import cast

from aspectra.evaluation.matching import PerText, key_of, paired_keys
from aspectra.schema import Triplet


def retrieval_accuracy(gold: PerText, predicted: PerText) -> float | None:
    """The share of retrieved neighbours whose sentiment is the gold one of the pair that they were retrieved for.

    It reads each prediction's `evidence`. Only a predicted pair that is also a gold pair has a gold sentiment; if
    none of those has evidence, the result is None.
    """
    agreements = [
        key_of(triplet)._replace(sentiment=neighbor["sentiment"]) in gold_keys
        for (gold_keys, _), triplets in zip(paired_keys(gold, predicted), predicted, strict=True)
        for triplet in triplets
        if key_of(triplet).pair in {key.pair for key in gold_keys}
        for neighbor in cast(Triplet, triplet).get("evidence", [])
    ]
    return sum(agreements) / len(agreements) if agreements else None
