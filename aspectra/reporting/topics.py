"""The topic under which each point is counted."""

from collections.abc import Callable

import numpy as np

from aspectra.reporting.ledger import NO_TOPIC, Ledger
from aspectra.reporting.results import TopicSource

Embed = Callable[[list[str]], np.ndarray]

ASPECTS_AS_TOPICS = 30


def assign_topics(ledger: Ledger, are_named: bool, embed: Embed | None) -> TopicSource:
    """The user's topics stay as they are. Points from a model without topics are counted under the leading aspects."""
    model_topics = ledger.model_topics()
    if not model_topics - {NO_TOPIC} and not (are_named and model_topics):
        leading = ledger.leading_aspects(ASPECTS_AS_TOPICS)
        ledger.assign_topics(lambda _, aspect: aspect if aspect in leading else NO_TOPIC)
        return "aspects"
    ledger.assign_topics(lambda topic, _: topic or NO_TOPIC)
    # Only with the user's topics can a point fit none.
    return "named" if are_named or NO_TOPIC in model_topics else "found"
