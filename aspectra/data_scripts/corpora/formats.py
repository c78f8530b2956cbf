"""A reader for each corpus's file format. All give `Example`s, with character offsets."""

import csv
import heapq
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from aspectra.data_scripts.annotations.checking import checked_label
from aspectra.data_scripts.labels import known_sentiment, labelled
from aspectra.data_scripts.tagged_reviews import parse_tags
from aspectra.errors import AspectraError
from aspectra.schema import Example, Span

# RLI's Appendix A pre-trains on this many of a corpus's shortest documents.
SHORTEST_DOCUMENTS = 10_000

_FIELD_BREAK = re.compile(r"(?: ?####)+ ?(?=\[)")
_LISTS_AS_JSON = str.maketrans("()'", '[]"')

# Aspect, opinion, polarity. A span counts words, end exclusive; None or a negative start is an implicit term.
_WordTriplet = tuple[Span | None, Span | None, str]


def read_aste_v2(path: Path) -> Iterator[Example]:
    return map(aste_v2_line, _lines(path))


def read_aste_v1(path: Path) -> Iterator[Example]:
    return map(aste_v1_line, _lines(path))


def aste_v2_line(line: str) -> Example:
    """`sentence####[([aspect words], [opinion words], 'POS')]`. DMASTE lists only a span's first and last word."""
    *_, last_break = _FIELD_BREAK.finditer(line)
    sentence, triplets = line[: last_break.start()], line[last_break.end() :].partition("####")[0]
    return _from_words(
        sentence.split(),
        [
            ((aspect[0], aspect[-1] + 1), (opinion[0], opinion[-1] + 1), polarity)
            for aspect, opinion, polarity in json.loads(triplets.translate(_LISTS_AS_JSON))
        ],
    )


def aste_v1_line(line: str) -> Example:
    """`sentence####word=TT-POS ...####word=SS ...`: the aspect tagged with k T's pairs with each run of k S's."""
    sentence, aspects, opinions = line.split("####")
    return _from_words(
        sentence.split(),
        [
            (aspect, opinion, aspect_tag[-3:])
            for aspect_tag, aspect in _tagged_runs(aspects)
            for opinion_tag, opinion in _tagged_runs(opinions)
            if aspect_tag.index("-") == len(opinion_tag)
        ],
    )


def read_asote(path: Path) -> Iterator[Example]:
    """A JSON line for each aspect, merged here into a row for each sentence."""
    sentences: dict[tuple[str, ...], list[_WordTriplet]] = {}
    for record in map(json.loads, _lines(path)):
        triplets = sentences.setdefault(tuple(record["words"]), [])
        for pair in record.get("opinions", []):
            aspect, opinion = (
                term and (term["start"], term["end"]) for term in (pair["aspect_term"], pair.get("opinion_term"))
            )
            triplet = aspect, opinion, pair.get("polarity", record["polarity"])
            if triplet[2] != "conflict" and triplet not in triplets:
                triplets.append(triplet)
    return (_from_words(words, triplets) for words, triplets in sentences.items())


def read_memd(path: Path) -> Iterator[Example]:
    """A JSON list of sentences with quadruples. Those that differ only in their category become one triplet."""
    for record in json.loads(path.read_bytes()):
        triplets = (
            ((q["aspect"]["from"], q["aspect"]["to"]), (q["opinion"]["from"], q["opinion"]["to"]), q["sentiment"])
            for q in record["quadruples"]
        )
        yield _from_words(record["raw_words"].split(), dict.fromkeys(triplets))


def read_semeval(path: Path) -> Iterator[Example]:
    for record in map(semeval_record, ElementTree.parse(path).iter("sentence")):
        labels = [
            labelled(record["text"], t["aspect_end"] and (t["aspect_start"], t["aspect_end"]), None, sentiment)
            for t in record["triplets"]
            if t["sentiment"] != "conflict" and (sentiment := known_sentiment(t["sentiment"]))
        ]
        yield Example(text=record["text"], triplets=labels)


def semeval_record(sentence: ElementTree.Element) -> dict[str, Any]:
    """A sentence of 2014 (`aspectTerm`) or of 2015 and 2016 (`Opinion`, repeated for each category), unchecked."""
    triplets = []
    for tag in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
        term = tag.get("term", tag.get("target"))
        start, end = (int(tag.attrib[key]) if term != "NULL" and key in tag.attrib else None for key in ("from", "to"))
        aspect = {"aspect": None if term == "NULL" else term, "aspect_start": start, "aspect_end": end}
        if (triplet := {**aspect, "sentiment": tag.get("polarity")}) not in triplets:
            triplets.append(triplet)
    return {"text": sentence.findtext("text", ""), "triplets": triplets}


def read_points(path: Path) -> Iterator[Example]:
    """Aspectra's own label format, with `request` and `topic`."""
    for record in map(json.loads, _lines(path)):
        labels = [checked_label(record["text"], {"request": False, "topic": None} | t) for t in record["triplets"]]
        yield Example(text=record["text"], triplets=labels)


def read_fabsa(path: Path, split: str) -> Iterator[Example]:
    """One file for all splits, which go by the last digit of `id`. A label has a topic and no terms."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            if {"0": "test", "1": "test", "2": "validation"}.get(row["id"][-1], "train") == split:
                labels = [
                    checked_label(
                        row["text"], {"aspect": None, "sentiment": sentiment, "request": False, "topic": name}
                    )
                    for name, sentiment in parse_tags(row["labels"])
                ]
                yield Example(text=row["text"], triplets=labels)


def read_reviews(path: Path) -> Iterator[Example]:
    """A JSON line for each review, with its `text`."""
    return (Example(text=json.loads(line)["text"], triplets=[]) for line in _lines(path))


def read_documents(path: Path) -> Iterator[Example]:
    """He et al.'s layout: a document a line."""
    return _shortest(_lines(path))


def read_rated_documents(path: Path) -> Iterator[Example]:
    """`rating #### review`."""
    return _shortest(line.split("####", 1)[1] for line in _lines(path))


def read_category_sentences(path: Path) -> Iterator[Example]:
    """Tab-separated, with the sentence second, repeated for each of its categories."""
    return _shortest(line.split("\t")[1] for line in _lines(path))


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]


def _tagged_runs(tagged_words: str) -> Iterator[tuple[str, Span]]:
    tags = [word.rpartition("=")[2] for word in tagged_words.split()]
    for tag, run in groupby(range(len(tags)), tags.__getitem__):
        if tag != "O":
            positions = list(run)
            yield tag, (positions[0], positions[-1] + 1)


def _from_words(words: Sequence[str], triplets: Iterable[_WordTriplet]) -> Example:
    text = " ".join(words)
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))

    def characters(span: Span | None) -> Span | None:
        if not span or span[0] < 0:
            return None
        if not span[0] < span[1] <= len(words):
            raise AspectraError(f"there are no words {span[0]} to {span[1] - 1}: the text has 0 to {len(words) - 1}")
        return starts[span[0]], starts[span[1]] - 1

    labels = [labelled(text, characters(a), characters(o), known_sentiment(polarity)) for a, o, polarity in triplets]
    return Example(text=text, triplets=labels)


def _shortest(documents: Iterable[str]) -> Iterator[Example]:
    distinct = dict.fromkeys(document.strip() for document in documents)
    shortest = heapq.nsmallest(SHORTEST_DOCUMENTS, distinct, key=lambda document: len(document.split()))
    return (Example(text=text, triplets=[]) for text in shortest)
