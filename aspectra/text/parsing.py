"""Dependency trees from spaCy, over words that are already split."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import Any

from aspectra.errors import AspectraError, MissingExtraError, require_extra

# Each word's head, as a position among the words. A root is its own head.
Heads = tuple[int, ...]
Parser = Callable[[Iterable[Sequence[str]]], Iterator[Heads]]

_DEFAULT_PARSER = "en_core_web_sm"
_INSTALL = f"python -m spacy download {_DEFAULT_PARSER}"


def parser_for(config: Mapping[str, Any]) -> Parser | None:
    """The parser, if a model with this config reads dependency trees."""
    if config.get("graph") != "dependency":
        return None
    _load(_parser_name())  # A missing parser is reported before any work is done.
    return parse


def parse(sentences: Iterable[Sequence[str]]) -> Iterator[Heads]:
    """The tree of each list of words. Where the parser sees several sentences in one list, it has several roots."""
    from spacy.tokens import Doc

    nlp = _load(_parser_name())
    # The parser knows "was" and "not", but not our one word "was not". Half a surrogate pair would stop it.
    split = ([word.encode(errors="replace").decode().split() or ["_"] for word in words] for words in sentences)
    docs = ((Doc(nlp.vocab, words=list(chain.from_iterable(words))), words) for words in split)
    for doc, words in nlp.pipe(docs, as_tuples=True):
        word_of = [i for i, parts in enumerate(words) for _ in parts]
        yield tuple(word_of[_highest(doc, *bounds).head.i] for bounds in pairwise([0, *accumulate(map(len, words))]))


def _highest(doc: Any, start: int, stop: int) -> Any:
    """The token of a word that is nearest to the root. With it standing for the word, the arcs stay a tree."""
    return doc[start] if stop == start + 1 else min(doc[start:stop], key=lambda token: len(list(token.ancestors)))


def _parser_name() -> str:
    return os.environ.get("ASPECTRA_PARSER") or _DEFAULT_PARSER


@cache
def _load(name: str) -> Any:
    try:
        require_extra("parser", "spacy")
    except MissingExtraError as error:
        raise MissingExtraError(f"{error} && {_INSTALL}") from None
    import spacy

    try:
        nlp = spacy.load(name, exclude=["ner", "lemmatizer", "tagger", "attribute_ruler"])
    except OSError as error:
        if name == _DEFAULT_PARSER:
            raise AspectraError(f"The parser is not installed. Run: {_INSTALL}") from error
        raise AspectraError(
            f"ASPECTRA_PARSER is {name}, which is no spaCy model or folder. Correct it, or unset it and run: {_INSTALL}"
        ) from error
    if not nlp.has_pipe("parser"):
        raise AspectraError(f"The spaCy model {name} has no dependency parser. Set ASPECTRA_PARSER to one that has.")
    return nlp
