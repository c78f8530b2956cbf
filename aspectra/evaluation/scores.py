"""Precision, recall and F1 on exact offsets, micro-averaged over the texts."""

from aspectra.evaluation.matching import Counts, PerText, View, count_matches, paired_keys, whole_triplet
from aspectra.schema import SENTIMENTS, Sentiment


def _triplets_with(sentiment: Sentiment) -> View:
    return lambda key: whole_triplet(key) if key.sentiment == sentiment else None


VIEWS: dict[str, View] = {
    "triplet": whole_triplet,
    "pair": lambda key: key.opinion and key.pair,
    "aspect_sentiment": lambda key: key.aspect and (key.aspect, key.sentiment),
    "aspect": lambda key: key.aspect,
    "opinion": lambda key: key.opinion,
    **{sentiment: _triplets_with(sentiment) for sentiment in SENTIMENTS},
    "explicit_triplet": lambda key: key.aspect and whole_triplet(key),
}


def count_triplets(gold: PerText, predicted: PerText) -> list[Counts]:
    """Each text's right, predicted and gold triplets."""
    return [count_matches([text]) for text in paired_keys(gold, predicted)]


def score_triplets(gold: PerText, predicted: PerText) -> dict[str, float]:
    """`triplet_precision`, `triplet_recall`, `triplet_f1`, and the same for the rest of `VIEWS`, from 0 to 1.

    Gold triplets that a model cannot reach, such as those too long for it, count against its recall. A missing
    aspect matches a missing one.
    """
    texts = paired_keys(gold, predicted)
    return {
        f"{name}_{measure}": score
        for name, view in VIEWS.items()
        for measure, score in count_matches(texts, view).scores.items()
    }
