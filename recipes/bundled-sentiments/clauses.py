"""Short clauses of real reviews, and lists and contrasts that are made by joining them with their labels."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sources import aspects_only, excerpt

from aspectra.schema import Example

_BREAK = re.compile(r"[,;:.!?]+(?:\s+|$)|[()]|\s-+\s|\s(?:but|although|though|however|while|yet)\s", re.IGNORECASE)
_DEPENDENT = re.compile(r"(?:and|or|but|so|if|when|which|who|that|because|since|as|to|for|with|in|on|at)\b", re.I)
_MOST_WORDS, _SHORT = 9, 3
_SURE = 0.85  # The least probability of a soft label that is carried into a list.
_SHARES = {"positive": 0.44, "negative": 0.44, "neutral": 0.12}
# Each joint's weight, between the members of a list and where the sentiment turns.
_JOINTS = {", ": 24, "; ": 2, " - ": 2, " and ": 3, ", and ": 1, " ": 2, " / ": 1, " & ": 1, "... ": 1}
_TURNS = {" but ": 8, ", but ": 6, ", although ": 1, ", though ": 1, ", however ": 1, " while ": 1, ", yet ": 1}


def labelled_phrases(sentences: Iterable[Example]) -> Iterator[Example]:
    """The few words from an aspect to its opinion, such as "seats very narrow", where they hold no other label."""
    for sentence in sentences:
        for label in sentence["triplets"]:
            if label["aspect"] and label["opinion"]:
                start = min(label["aspect_start"], label["opinion_start"])
                phrase = excerpt(sentence, start, max(label["aspect_end"], label["opinion_end"]))
                if len(phrase["triplets"]) == 1 and _is_clause(phrase["text"]):
                    yield aspects_only(phrase)


def clauses_of(sentence: str) -> list[str]:
    """The short stretches between a sentence's punctuation and its words of contrast."""
    return [clause for piece in _BREAK.split(sentence) if _is_clause(clause := piece.strip())]


def _is_clause(text: str) -> bool:
    is_unbroken = not (_BREAK.search(text) or _DEPENDENT.match(text))
    return is_unbroken and 2 <= len(text.split()) <= _MOST_WORDS


def lists_and_contrasts(examples: Iterable[Example], count: int, seed: int) -> list[Example]:
    """Sentences of two to five of those examples that are clauses with one sure sentiment."""
    clauses: dict[tuple[str, bool], list[Example]] = defaultdict(list)
    for example in examples:
        text, labels = example["text"], example["triplets"]
        is_sure = all(max(label.get("probabilities", [1])) >= _SURE for label in labels)
        if is_sure and len({label["sentiment"] for label in labels}) == 1 and _is_clause(text):
            sentiment, is_short = labels[0]["sentiment"], len(text.split()) <= _SHORT
            if not (is_short and sentiment == "neutral"):  # In a list, a bare noun takes on its neighbour's sentiment.
                clauses[sentiment, is_short].append(example)
    generator, made = random.Random(seed), []
    for _ in range(count):
        short_share = generator.choice([0.0, 0.5, 1.0, 1.0])
        sentiments = generator.choices(list(_SHARES), list(_SHARES.values()), k=generator.choice([2, 2, 3, 3, 4, 5]))
        kinds = (clauses[name, generator.random() < short_share] or clauses[name, False] for name in sentiments)
        made.append(_joined([generator.choice(kind) for kind in kinds if kind], generator))
    return made


def _joined(clauses: Sequence[Example], generator: random.Random) -> Example:
    def draw(joints: dict[str, int]) -> str:
        return generator.choices(list(joints), list(joints.values()))[0]

    text, labels, usual = "", [], draw(_JOINTS)
    for clause in clauses:
        if labels:
            turns = {labels[-1]["sentiment"], clause["triplets"][0]["sentiment"]} == {"positive", "negative"}
            text += draw(_TURNS) if turns and generator.random() < 0.25 else draw({usual: 8, " and ": 1})
        for label in clause["triplets"]:
            labels.append(label | {name: label[name] + len(text) for name in ("aspect_start", "aspect_end")})
        text += clause["text"]
    return {"text": text + generator.choice([".", ".", "!", ""]), "triplets": labels}
