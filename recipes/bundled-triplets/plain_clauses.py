"""Writes real clauses that make no point, each as a sentence of its own: plain_clauses.py OUT.jsonl

Nearly every short sentence of a review makes a point, so a model learns to find one in any. Longer sentences have
short clauses that only tell what happened or what a thing is, and the labels show which.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.evaluation.matching import key_of
from aspectra.text.offsets import overlap
from aspectra.text.sentences import split_sentences
from aspectra.text.words import content_key, lower_words

JOINT = re.compile(r"[,;:()]| - |\b(?:and|but|so|because|when|while|although|though|as|which|since)\b")
SUBJECTS = {"i", "we", "the", "it", "this", "my", "our", "there", "they", "he", "she", "these", "each"}
WORDS = range(4, 14)
OPINION_SHARE = 0.4  # A word is evaluative if this share of its uses is inside an opinion.

points: list[Any] = load_corpus("review-points/seen")["train"].to_list()
uses = Counter(word for review in points for word in lower_words(review["text"]))
opinions = (text for review in points for text in {label["opinion"] for label in review["triplets"]})
evaluative = Counter(word for opinion in opinions for word in lower_words(opinion))


def is_plain(clause: str) -> bool:
    words = lower_words(clause)
    judges = any(evaluative[word] > OPINION_SHARE * uses[word] or word.endswith("not") for word in words)
    return len(words) in WORDS and words[0] in SUBJECTS and not judges


def plain_clauses(review: Any) -> Iterator[str]:
    text, labels = review["text"], review["triplets"]
    terms = [term for label in labels for term in key_of(label).pair]
    for first, last in split_sentences(text):
        cuts = [first, *(offset for joint in JOINT.finditer(text, first, last) for offset in joint.span()), last]
        for start, end in zip(cuts[::2], cuts[1::2], strict=True):
            clause = text[start:end].strip(" .\n")
            if not any(overlap(term, (start, end)) for term in terms) and is_plain(clause):
                yield clause[0].upper() + clause[1:] + "." * (clause[-1] not in "!?")


# DMASTE labels no events, so its reviews with a complaint could hold more of them.
products = (
    row
    for name in ("beauty", "electronics", "fashion", "home")
    for row in load_corpus(f"dmaste/{name}")["train"].to_list()
)
content = [review for review in products if all(label["sentiment"] == "positive" for label in review["triplets"])]
clauses = {content_key(clause): clause for review in points + content for clause in plain_clauses(review)}
write_json_lines(Path(sys.argv[1]), ({"text": clause, "triplets": []} for clause in clauses.values()))
