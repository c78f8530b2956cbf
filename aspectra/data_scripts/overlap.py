"""Keeps evaluation texts out of a pooled training set. The public corpora hold one another's test sentences."""

from collections.abc import Callable, Iterable

from aspectra.schema import Example
from aspectra.text.sentences import split_sentences
from aspectra.text.words import content_key


def remove_overlap(examples: Iterable[Example], held_out_texts: Iterable[str]) -> list[Example]:
    """The examples that share no sentence with a held-out text, whatever its case, spacing and punctuation.

    An example with one such sentence goes whole.
    """
    return overlap_remover(held_out_texts)(examples)


def overlap_remover(held_out_texts: Iterable[str]) -> Callable[[Iterable[Example]], list[Example]]:
    """`remove_overlap` for several sets of examples, with the held-out texts read once."""
    held_out = {key for text in held_out_texts for key in sentence_keys(text)}
    return lambda examples: [example for example in examples if held_out.isdisjoint(sentence_keys(example["text"]))]


def sentence_keys(text: str) -> set[str]:
    # The whole text too: two spacings of one text may be split at different places.
    return {content_key(text), *(content_key(text[start:end]) for start, end in split_sentences(text))} - {""}
