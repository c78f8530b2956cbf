"""The two models as the server calls them. Requests whose calls are equal can share a batch."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from aspectra.errors import NotTextError
from aspectra.inference import AspectClassifier, TripletExtractor
from aspectra.inference.given_aspects import as_list
from aspectra.integrations.server.bodies import TooLargeError
from aspectra.text.mentions import Mentions, name_words

MOST_INPUTS = 10_000
# A short request can ask for many aspects of many texts, and an explained result holds its whole sentence.
MOST_ASPECTS, MOST_RESULTS, MOST_EXPLAINED_RESULTS = 1_000, 100_000, 2_000


def as_inputs(inputs: object) -> list[Any]:
    """A list as it is, or a single input in a list."""
    if not isinstance(inputs, str | dict | list):
        raise NotTextError(f"The inputs are {inputs!r:.60} ({type(inputs).__name__}), not a string or a list.")
    if isinstance(inputs, list) and len(inputs) > MOST_INPUTS:
        raise TooLargeError(f"There are {len(inputs):,} inputs; the limit is {MOST_INPUTS:,}. Send them in parts.")
    return inputs if isinstance(inputs, list) else [inputs]


@dataclass(frozen=True)
class Extract:
    extractor: TripletExtractor
    options: Mapping[str, Any]

    def __call__(self, texts: list[Any]) -> list[Any]:
        return list(self.extractor.extract(texts, **self.options))


@dataclass(frozen=True)
class Classify:
    classifier: AspectClassifier
    options: Mapping[str, Any]

    def __call__(self, items: list[Any]) -> list[Any]:
        room = MOST_EXPLAINED_RESULTS if self.options.get("explain") else MOST_RESULTS
        total = 0
        for count in (count for number, item in enumerate(items) for count in self._result_counts(item, number)):
            if (total := total + count) > room:
                raise TooLargeError(f"The answer would have over {room:,} results. Send the inputs in parts.")
        return list(self.classifier.classify(items, **self.options))

    def _result_counts(self, item: Any, number: int) -> Iterator[int]:
        """For each of its aspects. What is wrong with an item is left for the classifier to say."""
        text, aspects = (item.get("text"), item.get("aspects")) if isinstance(item, dict) else (item, None)
        aspects = self.options.get("aspects") if aspects is None else aspects
        if aspects is None or not isinstance(text, str):
            return
        if len(aspects := as_list(aspects, f"item {number}")) > MOST_ASPECTS:
            raise TooLargeError(f"Item {number} has {len(aspects):,} aspects; the limit is {MOST_ASPECTS:,}.")
        mentions = Mentions(text)
        for aspect in aspects:
            is_name = isinstance(aspect, str) and name_words(aspect)
            yield max(len(mentions.find(aspect, or_plural=True)), 1) if is_name else 1
