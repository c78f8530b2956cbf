"""Keeps evaluation texts out of a pooled training set. The public corpora hold one another's test sentences."""

import logging
from collections.abc import Iterable

from aspectra.schema import Example
from aspectra.text.sentences import split_sentences
from aspectra.text.words import content_key

logger = logging.getLogger(__name__)


def remove_overlap(examples: Iterable[Example], held_out_texts: Iterable[str]) -> list[Example]:
    """The examples that share no sentence with a held-out text, whatever its case, spacing and punctuation.

    An example with one such sentence goes whole. The number removed is logged.
    """
    held_out = {key for text in held_out_texts for key in _keys(text)}
    pooled = list(examples)
    kept = [example for example in pooled if held_out.isdisjoint(_keys(example["text"]))]
    if removed := len(pooled) - len(kept):
        logger.warning("Left out %d of %d texts: they share a sentence with an evaluation text", removed, len(pooled))
    return kept


def _keys(text: str) -> set[str]:
    # The whole text too: two spacings of one text may be split at different places.
    return {content_key(text), *(content_key(text[start:end]) for start, end in split_sentences(text))} - {""}
