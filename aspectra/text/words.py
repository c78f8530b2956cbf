"""The words that spans are made of.

Typed text and the corpora's pre-tokenised text give the same words: "wasn't fresh." and "was n't fresh ." are both
`was not`, `fresh`, `.`. So a model that trains on one spacing has trained on the other.
"""

import unicodedata
from functools import lru_cache

import regex

# Scripts that put no spaces between words: each character is a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_APOSTROPHE = "['’´`]"
_NEGATION = rf"(?i:(?P<verb>[a-z]{{2,6}}?) ?n ?{_APOSTROPHE} ?t|(?P<verb>can) ?not)\b"
WORD = regex.compile(
    rf"(?V1){_NEGATION}|(?i:{_APOSTROPHE}(?:s|re|ve|ll|d|m))\b"
    rf"|[[\p{{L}}\p{{N}}]--[{_UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]*"
    r"|``|''|[^\s\p{Cc}\p{Cf}\p{M}]\p{M}*"
)
_NEGATED_VERB = regex.compile(_NEGATION)
_WHOLE_VERBS = {"ca": "can", "wo": "will", "sha": "shall"}
_QUOTES = str.maketrans("’‘´`“”", "''''\"\"")
_NOT_CONTENT = regex.compile(r"[^\p{L}\p{N}]+")


@lru_cache(maxsize=2**14)
def word_form(word: str) -> str:
    """What the tokenizer sees of a match of `WORD`."""
    if negation := _NEGATED_VERB.fullmatch(word):
        verb = negation["verb"]
        return f"{_WHOLE_VERBS.get(verb.lower(), verb)} not"
    return unicodedata.normalize("NFKC", word.translate(_QUOTES)).replace("''", '"')


def lower_words(text: str) -> list[str]:
    """The words that start with a letter, for counting a vocabulary."""
    return [word_form(word[0]).lower() for word in WORD.finditer(text) if word[0][0].isalpha()]


def content_key(text: str) -> str:
    """The lower-cased letters and digits: equal for two copies of a text, however each was spaced or punctuated."""
    return _NOT_CONTENT.sub("", text.lower())
