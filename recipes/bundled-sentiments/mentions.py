"""Writes sentences with likely aspects, for the teacher to classify: python mentions.py OUTPUT.jsonl"""

import random
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from clauses import clauses_of, labelled_phrases
from sources import LABELLED, POINTS, SEMEVAL, distinct, held_out_remover, training_sentences

from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.evaluation.sentiments import aspect_sentiments
from aspectra.schema import Example
from aspectra.training.data.aspect_lexicon import Term, aspect_lexicon, known_aspects

# All sentences of the first corpora are taken, and a sample of each of the others'.
WHOLE = [name for name in CORPORA if name.startswith(("rated-reviews/", "unlabeled-yelp/"))]
WHOLE += ["unlabeled-amazon/electronics"]
SAMPLED = [f"unlabeled-amazon/{name}" for name in ("book", "fashion", "grocery", "home", "pet", "toy")]
SAMPLE, CLAUSES, MOST_ASPECTS = 14_000, 40_000, 4
# How many sentences to splice from each group of corpora.
SPLICES = [
    (["semeval/14lap"], 25_000),
    (["semeval/14lap", "memd-absa/laptop"], 25_000),
    (["semeval/14res", "semeval/16res", "mams/atsa"], 35_000),
    ([POINTS], 20_000),
]
# A word that is most likely a noun. It brings in aspects that no corpus has labelled.
_NOUN = re.compile(
    r"\b(?:the|my|your|their|his|our|an?|no) (?:[a-z]+ )??([a-z]{3,})(?= (?:is|was|are|were|has|of)\b| ?[.,!])", re.I
)


def spliced(sentences: list[Example], count: int, generator: random.Random) -> Iterator[Example]:
    """One sentence up to a word, and another from that word on: new sentences in the style of a small corpus."""
    split = [words for sentence in sentences if len(words := sentence["text"].split()) > 4]
    endings = defaultdict(list)
    for words in split:
        for position in range(1, len(words) - 1):
            endings[words[position]].append(words[position:])
    for words in generator.choices(split, k=count):
        position = generator.randrange(1, len(words) - 1)
        yield _unlabelled(" ".join(words[:position] + generator.choice(endings[words[position]])))


def question(example: Example, lexicon: Collection[Term], generator: random.Random) -> dict[str, Any]:
    """The classifier's input: the example's labelled aspects, and a few known terms and likely nouns."""
    text, spans = example["text"], list(aspect_sentiments(example["triplets"]))
    known = [(aspect["start"], aspect["end"]) for aspect in known_aspects(text, lexicon)]
    for start, end in generator.sample(known, len(known)) + [noun.span(1) for noun in _NOUN.finditer(text)]:
        if len(spans) < MOST_ASPECTS and all(end <= first or last <= start for first, last in spans):
            spans.append((start, end))
    return {"text": text, "aspects": [{"start": start, "end": end} for start, end in sorted(spans)]}


def _unlabelled(text: str) -> Example:
    return {"text": text, "triplets": []}


def main(output: Path) -> None:
    generator = random.Random(0)
    by_corpus = {name: training_sentences(name) for name in LABELLED}
    gold = [sentence for name in LABELLED for sentence in by_corpus[name]]
    lexicon = aspect_lexicon(gold) | aspect_lexicon(sentence for name in SEMEVAL for sentence in by_corpus[name])
    real = gold + [sentence for name in WHOLE for sentence in training_sentences(name)]
    real += [sentence for name in SAMPLED for sentence in generator.sample(training_sentences(name), SAMPLE)]

    made = list(labelled_phrases(gold))
    clauses = list(dict.fromkeys(clause for sentence in real for clause in clauses_of(sentence["text"])))
    clauses.sort(key=lambda clause: len(clause.split()) * generator.uniform(0.3, 1))  # Mostly the short ones.
    with_term = (clause for clause in clauses if known_aspects(clause, lexicon))
    made += [_unlabelled(clause) for _, clause in zip(range(CLAUSES), with_term, strict=False)]
    for names, count in SPLICES:
        made += spliced([sentence for name in names for sentence in by_corpus[name]], count, generator)

    # A clause stays beside the sentence that differs from it by a full stop alone, since lists are made of clauses.
    examples = distinct(real) + distinct(held_out_remover()(made))
    questions = [found for example in examples if (found := question(example, lexicon, generator))["aspects"]]
    write_json_lines(output, questions)
    aspects = sum(len(found["aspects"]) for found in questions)
    print(f"{len(questions):,} texts with {aspects:,} aspects; {len(lexicon):,} known terms.", file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
