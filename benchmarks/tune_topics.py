"""Chooses the constants of aspectra/topics on dev data, and prints them. Run it when the bundled model changes.

python benchmarks/tune_topics.py [--model DIR]
"""

import argparse
from collections.abc import Callable, Mapping
from statistics import mean

import numpy as np
from topic_sets import TaggedSet, found_f1, named_sets, unseen_domains

from aspectra import TripletExtractor
from aspectra.schema import SENTIMENTS, Triplet
from aspectra.topics.found import SETTINGS, Point, Settings, find_topics
from aspectra.topics.keywords import PointWords
from aspectra.topics.named import WEIGHTS, Evidence

Points = Mapping[str, list[Triplet]]  # Of each text.
_FABSA_SHARE = 0.3  # Of the score. The other domains share the rest.


def named_scorer(tagged: TaggedSet, points: Points, extractor: TripletExtractor) -> Callable[[np.ndarray], float]:
    """The mean of the F1 with all the topics, and with a third of them at a time, when most points fit none."""
    sorter, names = extractor.topic_sorter(tagged.topics), tagged.topics.names
    gold = np.zeros((len(tagged.reviews), len(SENTIMENTS), len(names) + 1), bool)
    signs, places = [], []
    for row, (text, tags) in enumerate(tagged.reviews):
        for name, sentiment in tags:
            gold[row, SENTIMENTS.index(sentiment), names.index(name)] = True
        if own := points[text]:
            signs.append(sorter.evidence(own, [PointWords.of(text, point) for point in own]))
        for point in own:
            otherwise = sorter.topic_at(None, point)
            places.append(
                (row, SENTIMENTS.index(point["sentiment"]), names.index(otherwise) if otherwise in names else -1)
            )
    evidence, (rows, sentiments, fallbacks) = np.concatenate(signs), np.array(places).T

    def f1(logits: np.ndarray, parts: int) -> float:
        found = np.zeros_like(gold)
        for columns in (np.arange(start, len(names), parts) for start in range(parts)):
            own, otherwise = logits[:, columns], np.where(np.isin(fallbacks, columns), fallbacks, -1)
            found[rows, sentiments, np.where(own.max(1) > 0, columns[own.argmax(1)], otherwise)] = True
        return 2 * (found & gold)[:, :2, :-1].sum() / (found[:, :2, :-1].sum() + gold[:, :2].sum())

    return lambda weights: mean(f1(evidence @ weights.astype(np.float32), parts) for parts in (1, 3))


def tune_named(points: Points, extractor: TripletExtractor) -> Evidence:
    """By the cross-entropy method: draw weights, and move the distribution to the best of them."""
    fabsa, *others = (named_scorer(tagged, points, extractor) for tagged in named_sets("validation").values())

    def score(weights: np.ndarray) -> float:
        return _FABSA_SHARE * fabsa(weights) + (1 - _FABSA_SHARE) * mean(other(weights) for other in others)

    random, middle, spread = np.random.default_rng(0), np.array(WEIGHTS), 0.3 * np.eye(len(WEIGHTS))
    print(f"Named topics, before: {score(middle):.3f}")
    for _ in range(14):
        best = np.array(sorted(random.multivariate_normal(middle, spread, 40), key=score)[-10:])
        middle, spread = best.mean(0), 0.6 * spread + 0.4 * (best - middle).T @ (best - middle) / len(best)
    print(f"Named topics, after: {score(middle):.3f}")
    return Evidence(*middle.round(1).tolist())


def try_found(points: Points, extractor: TripletExtractor) -> None:
    """Each setting lower and higher. The labels are few, so read the topics before you follow a small gain."""
    domains, vectors = unseen_domains("validation").values(), dict[str, np.ndarray]()

    def embed(texts: list[str]) -> np.ndarray:
        new = [text for text in texts if text not in vectors]
        vectors.update(zip(new, extractor.embed(new), strict=True))
        return np.array([vectors[text] for text in texts])

    def point_of(row: int, point: Triplet) -> Point:
        terms = (point["topic"] or "", point["aspect"] or "", point["opinion"])
        return Point(row, terms[0], terms[1].lower(), terms[2].lower(), point["sentiment"] == "negative")

    def scores(settings: Settings) -> str:
        each = []
        for reviews in domains:
            by_review = [[point_of(row, point) for point in points[text]] for row, (text, _) in enumerate(reviews)]
            found = find_topics((point for own in by_review for point in own), embed, settings)
            tags = ([(found.topic_of(*p[1:4]), "negative") for p in own if p.complains] for own in by_review)
            each.append(found_f1(reviews, tags))
        return f"{mean(each):.3f} ({', '.join(f'{score:.2f}' for score in each)})"

    print(f"Found topics: {scores(SETTINGS)}")
    for name, value in SETTINGS._asdict().items():
        for other in (0.6 * value, 1.4 * value) if "share" in name else (value - 0.1, value + 0.1):
            print(f"  {name} {other:.3g}: {scores(SETTINGS._replace(**{name: other}))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    extractor = TripletExtractor.load(parser.parse_args().model)
    texts = [review.text for tagged in named_sets("validation").values() for review in tagged.reviews]
    points = dict(zip(texts, extractor.extract(texts, vectors=True, any_language=True), strict=True))
    print(tune_named(points, extractor))
    try_found(points, extractor)


if __name__ == "__main__":
    main()
