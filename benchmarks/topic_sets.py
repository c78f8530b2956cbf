"""The labelled reviews that topics are tuned and scored on, and the score of found topics."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import yaml

from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.corpora.downloads import fetch
from aspectra.data_scripts.labels import known_sentiment
from aspectra.data_scripts.tagged_reviews import TaggedReview
from aspectra.schema import OVERALL
from aspectra.topics import TopicSet, read_topics

LEARNED_FROM = 500
_GOLD_TOPICS, _FOUND_TOPICS = 8, 15


class TaggedSet(NamedTuple):
    topics: TopicSet
    reviews: list[TaggedReview]


def fabsa(split: str) -> TaggedSet:
    corpus = CORPORA["fabsa"]
    examples = corpus.read_split(split, fetch(corpus.files[split]))
    return TaggedSet(read_topics(fetch("fabsa/topics.txt")), list(map(TaggedReview.of_example, examples)))


def fabsa_sample(seed: int) -> list[TaggedReview]:
    """Training reviews. None has the text of a dev or test review."""
    held_out = {review.text.casefold() for split in ("validation", "test") for review in fabsa(split).reviews}
    reviews = [review for review in fabsa("train").reviews if review.text.casefold() not in held_out]
    return random.Random(seed).sample(reviews, LEARNED_FROM)


def unseen_domains(split: str) -> dict[str, list[TaggedReview]]:
    """The reviews of four domains that the model never saw, with the labels' own free-text topics."""
    domains = defaultdict(list)
    for record in map(json.loads, fetch(CORPORA["review-points/unseen"].files[split]).read_bytes().splitlines()):
        domains[record["domain"]].append(TaggedReview.of_example(record))
    return dict(domains)


def named_sets(split: str) -> dict[str, TaggedSet]:
    """FABSA, then the domains of topic_sets.yaml."""
    labelled = unseen_domains(split) | {name: _memd(name, split) for name in ("restaurant", "laptop", "hotel")}
    sets = {"fabsa": fabsa(split)}
    for domain, topics in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text()).items():
        patterns = {name: pattern for name, (_, pattern) in topics.items()}
        hints = {name: list(filter(None, hints.split(", "))) for name, (hints, _) in topics.items()}
        sets[domain] = TaggedSet(read_topics(hints), [_regrouped(review, patterns) for review in labelled[domain]])
    return sets


def found_f1(gold: Sequence[TaggedReview], found: Iterable[Iterable[tuple[str | None, str]]]) -> float:
    """The mean F1, by their reviews, of the commonest gold complaint topics, matched one to one with found ones."""
    wanted = _complainers((review.tags for review in gold), _GOLD_TOPICS)
    ours = _complainers(found, _FOUND_TOPICS)
    best = {0: 0.0}  # The highest sum of F1 for each set of matched gold topics, as bits.
    for found_reviews in ours:
        before = dict(best)
        for i, reviews in enumerate(wanted):
            f1 = 2 * len(reviews & found_reviews) / (len(reviews) + len(found_reviews))
            for taken in (taken for taken in before if f1 and not taken & 1 << i):
                best[taken | 1 << i] = max(best.get(taken | 1 << i, 0), before[taken] + f1)
    return max(best.values()) / len(wanted)


def mean_of_others(scores: Mapping[str, float]) -> float:
    return mean(score for name, score in scores.items() if name != "fabsa")


def _complainers(tags: Iterable[Iterable[tuple[str | None, Any]]], count: int) -> list[set[int]]:
    reviews = defaultdict(set)
    for number, of_review in enumerate(tags):
        for topic, sentiment in of_review:
            if sentiment == "negative" and topic not in (None, OVERALL):
                reviews[topic].add(number)
    return [reviews[topic] for topic in sorted(reviews, key=lambda topic: (-len(reviews[topic]), topic))[:count]]


def _memd(name: str, split: str) -> list[TaggedReview]:
    rows = json.loads(fetch(CORPORA[f"memd-absa/{name}"].files[split]).read_bytes())
    return [
        TaggedReview(
            row["raw_words"], tuple((q["category"].lower(), known_sentiment(q["sentiment"])) for q in row["quadruples"])
        )
        for row in rows
    ]


def _regrouped(review: TaggedReview, patterns: Mapping[str, str]) -> TaggedReview:
    def topic_of(label: str) -> str | None:
        return next((name for name, pattern in patterns.items() if re.search(pattern, label)), None)

    return review._replace(tags=tuple({(topic, s): None for label, s in review.tags if (topic := topic_of(label))}))
