"""The topic under which each point is counted."""

from collections import Counter
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from aspectra.errors import AspectraError
from aspectra.reporting.ledger import NO_TOPIC, Ledger
from aspectra.reporting.results import Summary, Topic, TopicSource
from aspectra.reporting.terms import aspect_key, fold
from aspectra.reporting.wording import IMPLICIT
from aspectra.schema import OVERALL
from aspectra.text.words import content_key
from aspectra.topics import format_name_lists
from aspectra.topics.families import family_of
from aspectra.topics.found import MOST_POINTS, Point, find_topics
from aspectra.topics.keywords import stems
from aspectra.topics.vectors import Embed

if TYPE_CHECKING:
    from aspectra.inference import TripletExtractor

ASPECTS_AS_TOPICS = 30
_ASPECT_HINTS = 4

_FILE_HEADING = """\
# A topic on each line. After the colon come hints: other words for it, or example sentences.
# Rename, merge, add or delete topics, and give this file to --topics.
"""


def assign_topics(ledger: Ledger, are_named: bool, embed: Embed | None) -> TopicSource:
    """The user's topics stay as they are. Points from a model without topics are counted under the leading aspects."""
    model_topics = ledger.model_topics()
    if not model_topics - {NO_TOPIC} and not (are_named and model_topics):
        leading = ledger.leading_aspects(ASPECTS_AS_TOPICS)
        ledger.assign_topics(lambda _, aspect, *__: aspect if aspect in leading else NO_TOPIC)
        return "aspects"
    if are_named or ledger.has_unsorted_points():
        ledger.assign_topics(lambda topic, *_: topic or NO_TOPIC)
        return "named"
    synonyms = {key: fold(name) for key, name in ledger.query("SELECT key, name FROM synonym_names")}
    unnamed = fold(IMPLICIT)

    def terms(topic: str, aspect: str, opinion: str) -> tuple[str, str, str]:
        """The user's name for an aspect also replaces a topic that is named after it."""
        name = "" if aspect == unnamed else synonyms.get(aspect_key(aspect), aspect) if synonyms else aspect
        return name if topic == aspect else topic.lower(), name, opinion

    sample = (Point(review, *terms(*own), complains) for review, *own, complains in ledger.sample_points(MOST_POINTS))
    topic_of = lru_cache(2**14)(find_topics(sample, embed or bundled_embed).topic_of)
    ledger.assign_topics(lambda topic, _, *own: (topic and topic_of(*terms(topic, *own))) or NO_TOPIC)
    return "found"


def topics_file(summary: Summary) -> str:
    """The summary's topics as the text of a topics file. A topic's hints are its other names, and its own aspects."""
    reviews: Counter[str] = Counter()  # Of each aspect, under any topic.
    for topic in summary.topics:
        reviews.update({aspect: tally.reviews for aspect, tally in topic.aspects.items()})

    def hints_of(topic: Topic) -> list[str]:
        names = (name for name in topic.hints if family_of(name) == family_of(topic.name))
        own = (a for a, tally in topic.aspects.items() if tally.reviews >= max(3, 0.7 * reviews[a]) and a != IMPLICIT)
        distinct = {stems(hint): fold(hint) for hint in (*names, *islice(own, _ASPECT_HINTS))}
        return [hint for key, hint in distinct.items() if key and key != stems(topic.name)]

    hints = {
        topic.name: [] if topic.name == OVERALL else hints_of(topic)
        for topic in summary.topics
        if topic.name != IMPLICIT and content_key(topic.name)
    }
    if not hints:
        raise AspectraError("The reviews make no points, so there are no topics to save.")
    return _FILE_HEADING + format_name_lists(hints)


def bundled_embed(texts: list[str]) -> np.ndarray:
    """The bundled model's vectors, for topics that came without a model. If it has none, no two texts are alike."""
    model = _bundled_model()
    return model.embed(texts) if model.has_topics else np.zeros((len(texts), 1))


@cache
def _bundled_model() -> "TripletExtractor":
    from aspectra.inference import TripletExtractor

    return TripletExtractor.load(device="cpu")
