"""The corpora that the bundled classifier learns from, and the sentences that it must never see."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.corpora.semeval_dev import semeval_dev
from aspectra.data_scripts.labels import labelled
from aspectra.data_scripts.overlap import overlap_remover
from aspectra.evaluation.sentiments import aspect_sentiments
from aspectra.schema import Example, Label, Span
from aspectra.text.sentences import split_sentences
from aspectra.text.words import content_key

SEMEVAL = ["semeval/14lap", "semeval/14res"]
POINTS = "review-points/seen"
LABELLED = [
    *SEMEVAL,
    "semeval/16res",
    "mams/atsa",
    POINTS,
    *(f"memd-absa/{name}" for name in ("restaurant", "laptop", "hotel")),
    *(f"dmaste/{name}" for name in ("electronics", "beauty", "fashion", "home")),
]
MOST_WORDS = 50
# Their dev sets are further cuts of SemEval's training sets, on which nothing here is chosen or reported.
_UNUSED_DEV_SETS = ("aste-v1/", "asote-v2/")


@cache
def split(corpus: str, name: str) -> list[Example]:
    return load_corpus(corpus)[name].to_list()


def dev_examples() -> list[Example]:
    """What models are chosen and calibrated on."""
    points = split(POINTS, "validation") + split("review-points/unseen", "validation")
    return points + semeval_dev("14lap") + semeval_dev("14res")


@cache
def held_out_remover() -> Callable[[Iterable[Example]], list[Example]]:
    """Drops the examples that share a sentence with the test set of any English corpus, or with a dev set in use."""
    corpora = (name for name in CORPORA if not name.startswith("polish-"))
    splits = [(name, part) for name in corpora for part in CORPORA[name].files if part != "train"]
    splits = [(name, part) for name, part in splits if part == "test" or not name.startswith(_UNUSED_DEV_SETS)]
    held_out = [example for name, part in splits for example in split(name, part)] + dev_examples()
    return overlap_remover(example["text"] for example in held_out)


def training_sentences(corpus: str) -> list[Example]:
    """The sentences of a corpus's training set that may be trained on, each with its labels."""
    sentences = (sentence for example in split(corpus, "train") for sentence in _sentences(example))
    return held_out_remover()(sentence for sentence in sentences if len(sentence["text"].split()) <= MOST_WORDS)


def _sentences(example: Example) -> Iterator[Example]:
    return (excerpt(example, start, end) for start, end in split_sentences(example["text"]))


def excerpt(example: Example, start: int, end: int) -> Example:
    """A stretch of the text, with the labels that have a term in it. A term that lies outside becomes None."""
    text, labels = example["text"][start:end], []

    def inside(first: int | None, last: int | None) -> Span | None:
        return (first - start, last - start) if first is not None and start <= first and last <= end else None

    for label in example["triplets"]:
        aspect = inside(label["aspect_start"], label["aspect_end"])
        opinion = inside(label["opinion_start"], label["opinion_end"])
        if aspect or opinion:
            labels.append(labelled(text, aspect, opinion, label["sentiment"]))
    return {"text": text, "triplets": labels}


def aspects_only(example: Example) -> Example:
    """The example with one label for each named aspect whose labels agree."""
    text, sentiments = example["text"], aspect_sentiments(example["triplets"])
    labels: list[Label] = [labelled(text, span, None, sentiment) for span, sentiment in sentiments.items()]
    return {"text": text, "triplets": labels}


def distinct(examples: Iterable[Example]) -> list[Example]:
    """The first of the examples with the same letters and digits."""
    first: dict[str, Example] = {}
    for example in examples:
        first.setdefault(content_key(example["text"]), example)
    return list(first.values())
