"""Made-up sentences for a teacher to label, where a domain has too few real ones."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from aspectra.text.words import WORD

_JOINT = re.compile(r",? (?:but|and|although|though|however|yet) (?=(?:the|their|it|my|our) )", re.IGNORECASE)
_SPLICED = 0.4
_RARE = 40  # Uses.
_ITEM_WORDS = range(2, 6)
_LIST_JOINTS = (", ", ", ", ", ", " ", " - ", "; ")
_LAST_JOINTS = (" and ", " but ", ", but ", ", and ")


def variations(sentences: Sequence[str], seed: int) -> Iterator[str]:
    """Without end: a sentence, at times with another's second clause, and with a word or a few replaced.

    A word's replacement stands between the same two words in some other sentence, so most results read as reviews do.
    """
    draw = random.Random(seed)
    found: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for sentence in sentences:
        for context, word in _slots(sentence):
            found[context][word[0]] = None
    fillers = {context: list(words) for context, words in found.items() if len(words) > 1}
    clauses = [sentence[joint.start() :] for sentence in sentences if (joint := _JOINT.search(sentence))]
    while sentences:
        sentence = draw.choice(sentences)
        if clauses and draw.random() < _SPLICED:
            sentence = _JOINT.split(sentence)[0].rstrip(" .!") + draw.choice(clauses)
        slots = [(word, fillers[context]) for context, word in _slots(sentence) if context in fillers]
        # A slot that many words fill holds a noun or an adjective, and one that few fill, a word of grammar.
        chosen = draw.choices(slots, [len(words) ** 0.5 for _, words in slots], k=draw.randint(1, 4)) if slots else []
        for (start, end), words in sorted({word.span(): words for word, words in chosen}.items(), reverse=True):
            sentence = sentence[:start] + draw.choice(words) + sentence[end:]
        yield sentence


def lists(sentences: Sequence[str], seed: int) -> Iterator[str]:
    """Without end: a few short remarks from different reviews in one sentence.

    Real lists mostly keep to one sentiment, so a model learns to read each item by its neighbours. These do not.
    """
    draw = random.Random(seed)
    split = ([item.strip() for item in re.split(r"[,;]| and | but ", text.rstrip(".!"))] for text in sentences)
    short = (items for items in split if all(len(item.split()) in _ITEM_WORDS for item in items))
    items = list(dict.fromkeys(item.lower() for items in short for item in items))
    while items:
        *first, last = draw.choices(items, k=draw.choice((2, 3, 3, 4)))
        joint = draw.choice(_LIST_JOINTS)
        text = joint.join(first) + draw.choice((joint, joint, draw.choice(_LAST_JOINTS))) + last
        yield text.capitalize() + draw.choice((".", ".", "!", ""))


def rare_words(sentences: Sequence[str], neighbors: Mapping[str, Sequence[str]], seed: int) -> Iterator[str]:
    """Without end: a sentence with a word that the sentences seldom use, in the place of one of its `neighbors`.

    The teacher knows such words from its pre-training, and reviews of a new domain are full of them.
    """
    draw = random.Random(seed)
    uses: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for i, sentence in enumerate(sentences):
        for use in WORD.finditer(sentence):
            uses[use[0].lower()].append((i, *use.span()))
    rare = {word: [near for near in listed if near in uses] for word, listed in neighbors.items()}
    words = [word for word, known in rare.items() if known and len(uses.get(word, ())) < _RARE]
    while words:
        word = draw.choice(words)
        i, start, end = draw.choice(uses[draw.choice(rare[word])])
        yield sentences[i][:start] + word + sentences[i][end:]


def _slots(sentence: str) -> Iterator[tuple[tuple[str, str], re.Match[str]]]:
    words = list(WORD.finditer(sentence))
    forms = ["", *(word[0].lower() for word in words), ""]
    return (((forms[i], forms[i + 2]), word) for i, word in enumerate(words) if word[0].isalpha())  # type: ignore[misc]
