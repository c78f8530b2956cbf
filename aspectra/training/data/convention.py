"""Maps a corpus's labels to the convention of the bundled model, which is that of D_b.

An aspect is no pronoun and has no article. An opinion keeps its negation, and loses its intensifiers.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from aspectra.schema import Example, Label
from aspectra.text.offsets import overlap
from aspectra.text.sentences import split_sentences
from aspectra.text.words import WORD, word_form


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


PRONOUNS = _words(
    "i me we us you he him she her it its they them this that these those one ones mine which who "
    "everything everyone everybody something anything all both each"
)
INTENSIFIERS = _words(
    "very really so soo sooo soooo sooooo super pretty quite extremely absolutely highly definitely just totally truly "
    "incredibly exceptionally especially particularly completely fairly rather somewhat slightly relatively kinda "
    "much way too such most even amazingly surprisingly simply real thoroughly"
)
_ARTICLES = _words("the a an this these that those my our your his her its their 's")
# What annotators take in before an opinion, and adds nothing to it.
_LEAD_INS = _words(
    "i we you it they 'm 's 've 're 'll 'd am is are was were has have had do does did will the a an "
    "also actually always still generally consistently"
)
_LEAD_IN_PAIRS = {("a", "bit"), ("a", "little"), ("a", "tad"), ("a", "lot"), ("kind", "of"), ("sort", "of")}
_TAIL_STARTS = _words("with for if when because than while which that since after")
_NEGATIONS = _words("not never")


class _Word(NamedTuple):
    form: str
    start: int
    end: int


def to_convention(examples: Iterable[Example]) -> Iterator[Example]:
    """Each sentence as an example of its own.

    Labels with an implicit term, a pronoun for an aspect, or terms in two sentences are left out.
    """
    for example in examples:
        for start, end in split_sentences(example["text"]):
            text = example["text"][start:end]
            words = [_Word(word_form(word[0]).lower(), *word.span()) for word in WORD.finditer(text)]
            labels = (_mapped(label, text, words, start) for label in example["triplets"])
            yield {"text": text, "triplets": [label for label in labels if label]}


def _mapped(label: Any, text: str, words: list[_Word], offset: int) -> Label | None:
    spans = []
    for term in "aspect", "opinion":
        if label[term] is None:
            return None
        start, end = label[f"{term}_start"] - offset, label[f"{term}_end"] - offset
        inside = [i for i, word in enumerate(words) if overlap((word.start, word.end), (start, end))]
        if start < 0 or end > len(text) or not inside:
            return None
        spans.append(range(inside[0], inside[-1] + 1))
    forms = [word.form for word in words]
    aspect, opinion = _aspect(spans[0], forms), _opinion(spans[1], forms)
    if aspect is None:
        return None
    mapped: Any = {"sentiment": label["sentiment"]}
    for term, span in ("aspect", aspect), ("opinion", opinion):
        start, end = words[span[0]].start, words[span[-1]].end
        mapped |= {term: text[start:end], f"{term}_start": start, f"{term}_end": end}
    return mapped


def _aspect(span: range, forms: list[str]) -> range | None:
    if all(forms[i] in PRONOUNS or forms[i] in _ARTICLES for i in span):
        return None
    while forms[span[0]] in _ARTICLES:
        span = span[1:]
    return span


def _opinion(span: range, forms: list[str]) -> range:
    while skipped := _lead_in([forms[i] for i in span]):
        span = span[skipped:]
    # "happy with" ends at "happy". "Not for me" has no word of its own before the "for".
    for i in span[1:]:
        if forms[i] in _TAIL_STARTS and not _negates(forms[i - 1]) and forms[i - 1] not in ("die", "more", "less"):
            span = range(span[0], i)
            break
    before = span[0] - 1
    while before >= 0 and forms[before] in INTENSIFIERS:
        before -= 1
    return range(before, span.stop) if before >= 0 and _negates(forms[before]) else span


def _lead_in(forms: list[str]) -> int:
    """How many words at the start can go. The last word never does."""
    if len(forms) > 2 and tuple(forms[:2]) in _LEAD_IN_PAIRS:
        return 2
    if len(forms) < 2 or not forms[1][0].isalpha() or forms[1] in ("and", "to", "the"):
        return 0
    if forms[0] == "would":
        return int(forms[1] not in ("be", "have", "like", "prefer"))
    return int(forms[0] in INTENSIFIERS or forms[0] in _LEAD_INS)


def _negates(form: str) -> bool:
    return form.rpartition(" ")[2] in _NEGATIONS
