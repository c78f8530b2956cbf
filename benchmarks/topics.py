"""How well points are sorted into named, learned and found topics, and what that costs in time.

python benchmarks/topics.py [--model DIR] [--split validation] [--parts named learned found names time zero-shot]

It needs ASPECTRA_DATA_DIR, with fabsa/topics.txt and the corpora that are not published.
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Sequence
from statistics import mean
from typing import Any, TypeVar

from topic_sets import LEARNED_FROM, fabsa, fabsa_sample, found_f1, mean_of_others, named_sets, unseen_domains

from aspectra import TripletExtractor
from aspectra.data_scripts.corpora.downloads import fetch
from aspectra.data_scripts.tagged_reviews import TaggedReview
from aspectra.evaluation.topics import analyze_topics
from aspectra.jobs.topic_learning import learn_topics
from aspectra.reporting import summarize

PEER = "facebook/bart-large-mnli"
PEER_CUTS = (0.7, 0.8, 0.9, 0.95, 0.99)
READ_DOMAINS = (
    *("airlines", "apps_banking", "apps_delivery", "apps_social", "beauty"),
    *("employers", "games", "hospitals", "hotels", "restaurants"),
)
_Result = TypeVar("_Result")


def cpu_timed(function: Callable[[], _Result]) -> tuple[_Result, float]:
    start = time.process_time()
    return function(), time.process_time() - start


def points_of(reviews: Sequence[TaggedReview], extractor: TripletExtractor, **options: Any) -> list[Any]:
    return list(extractor.extract([review.text for review in reviews], any_language=True, **options))


def scores_of(reviews: Sequence[TaggedReview], points: Sequence[Any]) -> dict[str, Any]:
    return analyze_topics([review.tags for review in reviews], points)


def described(scores: dict[str, Any]) -> str:
    low, high = scores["topic_sentiment_f1_interval"]
    others = f"with neutral {scores['topic_sentiment_with_neutral_f1']:.1%}, topic alone {scores['topic_f1']:.1%}"
    return f"F1 {scores['topic_sentiment_f1']:.1%} ({low:.1%} to {high:.1%}), {others}, {scores['texts']:,} texts"


def rated_sample(domain: str, size: int) -> list[str]:
    lines = fetch(f"rated-reviews/{domain}.jsonl").read_bytes().splitlines()
    return [json.loads(line)["text"] for line in random.Random(0).sample(lines, min(size, len(lines)))]


def named(extractor: TripletExtractor, options: argparse.Namespace) -> None:
    f1 = {}
    for name, (topics, reviews) in named_sets(options.split).items():
        scores = scores_of(reviews, points_of(reviews, extractor, topics=topics))
        f1[name] = scores["topic_sentiment_f1"]
        print(f"Named, {name}: {described(scores)}", flush=True)
    print(f"Named, mean without FABSA: {mean_of_others(f1):.1%}")


def learned(extractor: TripletExtractor, options: argparse.Namespace) -> None:
    (hints, reviews), sample = fabsa(options.split), fabsa_sample(seed=0)
    topics, seconds = cpu_timed(lambda: learn_topics(sample, hints, extractor))
    scores = scores_of(reviews, points_of(reviews, extractor, topics=topics))
    print(f"Learned from {LEARNED_FROM} reviews in {seconds:.1f} CPU s, FABSA: {described(scores)}")


def found(extractor: TripletExtractor, options: argparse.Namespace) -> None:
    f1 = []
    for domain, reviews in unseen_domains(options.split).items():
        points = points_of(reviews, extractor)
        summary = summarize(zip((review.text for review in reviews), points, strict=True), embed=extractor.embed)
        ledger = vars(summary)["ledger"]
        query = "SELECT nullif(topic, ''), sentiment FROM points WHERE review = ?"
        f1.append(found_f1(reviews, (ledger.query(query, row) for row in range(len(reviews)))))
        by_aspect = found_f1(
            reviews, ([(p["aspect"] and p["aspect"].lower(), p["sentiment"]) for p in own] for own in points)
        )
        print(f"Found, {domain}: F1 {f1[-1]:.1%}; aspects in place of topics {by_aspect:.1%}")
        print("  " + ", ".join(topic.name for topic in summary.topics), flush=True)
    print(f"Found, mean: {mean(f1):.1%}")


def names(extractor: TripletExtractor, options: argparse.Namespace) -> None:
    """For a reader to judge: does each name fit its points?"""
    for domain in READ_DOMAINS:
        texts = rated_sample(domain, options.reviews)
        summary = summarize(zip(texts, extractor.extract(texts), strict=True), embed=extractor.embed)
        print(f"\n{domain}: {summary.no_topic.mentions if summary.no_topic else 0} points have no topic")
        for topic in summary.topics:
            terms = [*list(topic.aspects)[:3], "|", *(opinion.text for opinion in topic.opinions[:4])]
            print(f"  {topic.name} ({topic.reviews}): {', '.join(terms)}", flush=True)


def added_time(extractor: TripletExtractor, options: argparse.Namespace) -> None:
    """The least CPU time of three runs each. The model computes its topic vectors in all of them."""
    texts = [text for domain in READ_DOMAINS for text in rated_sample(domain, options.reviews // 5)]
    hints = fabsa("validation").topics
    learned_topics = learn_topics(fabsa_sample(seed=0)[:100], hints, extractor)
    pairs = list(zip(texts, extractor.extract(texts), strict=True))
    runs: dict[str, Callable[[], object]] = {
        "plain": lambda: list(extractor.extract(texts)),
        "named": lambda: list(extractor.extract(texts, topics=hints)),
        "learned": lambda: list(extractor.extract(texts, topics=learned_topics)),
        "counting": lambda: summarize(pairs, topics=hints),
        "finding": lambda: summarize(pairs, embed=extractor.embed),
    }
    rounds = [{name: cpu_timed(run)[1] for name, run in runs.items()} for _ in range(3)]
    plain, by_name, by_weights, counting, finding = (min(each[name] for each in rounds) for name in runs)
    print(f"{len(texts):,} reviews take {plain:.2f} CPU s. Named topics add {by_name / plain - 1:.0%},", end=" ")
    print(f"learned ones {by_weights / plain - 1:.0%}, found ones {(finding - counting) / (plain + counting):.0%}.")


def zero_shot(extractor: TripletExtractor, options: argparse.Namespace) -> None:
    """The peer finds the topics, then their sentiments. It gets the cut that is best on these very reviews."""
    from transformers import pipeline

    topics, reviews = fabsa(options.split)
    reviews = random.Random(0).sample(reviews, options.peer_reviews)
    ours, our_seconds = cpu_timed(lambda: points_of(reviews, extractor, topics=topics))
    labels = {", ".join(hints): name for name, hints in zip(topics.names, topics.hints, strict=True)}
    peer = pipeline("zero-shot-classification", PEER, device="cpu", batch_size=len(labels))

    def judged(text: str) -> list[dict[str, Any]]:
        about = peer(text, list(labels), hypothesis_template="This review is about {}.", multi_label=True)
        points = []
        for label, score in zip(about["labels"], about["scores"], strict=True):
            if score > min(PEER_CUTS):
                template = f"This review is {{}} about {label}."
                sentiment = peer(text, ["positive", "negative"], hypothesis_template=template)["labels"][0]
                points.append({"topic": labels[label], "sentiment": sentiment, "score": score})
        return points

    answers, seconds = cpu_timed(lambda: [judged(review.text) for review in reviews])
    by_cut = {cut: scores_of(reviews, [[p for p in own if p["score"] > cut] for own in answers]) for cut in PEER_CUTS}
    cut = max(by_cut, key=lambda cut: by_cut[cut]["topic_sentiment_f1"])
    print(f"Aspectra: {described(scores_of(reviews, ours))}, {our_seconds:.2f} CPU s")
    print(f"{PEER} at {cut}: {described(by_cut[cut])}, {seconds:.0f} CPU s, {seconds / our_seconds:,.0f} times as long")


PARTS = {"named": named, "learned": learned, "found": found, "names": names, "time": added_time, "zero-shot": zero_shot}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["named", "learned", "found", "time"])
    parser.add_argument("--reviews", type=int, default=250, help="Of each domain, for reading the names.")
    parser.add_argument("--peer-reviews", type=int, default=40)
    options = parser.parse_args()
    extractor = TripletExtractor.load(options.model, device="cpu", threads=1)
    for part in options.parts:
        PARTS[part](extractor, options)


if __name__ == "__main__":
    main()
