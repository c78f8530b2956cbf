"""Dependency trees from spaCy, over words that are already split."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from aspectra.errors import AspectraError, require_extra

# Each word's head, as a position among the words. A root is its own head.
Heads = tuple[int, ...]
Parser = Callable[[Iterable[Sequence[str]]], Iterator[Heads]]

_DEFAULT_PARSER = "en_core_web_sm"


def parser_for(config: Mapping[str, Any]) -> Parser | None:
    """The parser, if a model with this config reads dependency trees."""
    if config.get("graph") != "dependency":
        return None
    _load(_parser_name())  # A missing parser is reported before any work is done.
    return parse


def parse(sentences: Iterable[Sequence[str]]) -> Iterator[Heads]:
    """The tree of each list of words."""
    from spacy.tokens import Doc

    nlp = _load(_parser_name())
    for doc in nlp.pipe(Doc(nlp.vocab, words=list(words)) for words in sentences):
        yield tuple(token.head.i for token in doc)


def _parser_name() -> str:
    return os.environ.get("ASPECTRA_PARSER") or _DEFAULT_PARSER


@cache
def _load(name: str) -> Any:
    require_extra("parser", "spacy")
    import spacy

    try:
        return spacy.load(name, exclude=["ner", "lemmatizer", "tagger", "attribute_ruler"])
    except OSError as error:
        raise AspectraError(
            f"The parser {name} is not installed. Run: python -m spacy download {_DEFAULT_PARSER}"
        ) from error
