"""The plurals of an English noun."""

from functools import lru_cache

_IRREGULAR = {"child": "children", "foot": "feet", "goose": "geese", "mouse": "mice", "tooth": "teeth"}
_IRREGULAR |= {"person": "people", "criterion": "criteria", "medium": "media", "index": "indices", "quiz": "quizzes"}
# Only these nouns, and compounds of them, take "ves". "Saves" and "believes" are no plurals of "safe" and "belief".
_WITH_VES = "knife wife life leaf loaf sheaf half calf elf wolf scarf dwarf wharf thief hoof"
# An ending, and what can take its place. Where English has two ways, as in "scarfs" and "scarves", both are given.
_ENDINGS = {"man": "men", "sis": "ses"} | {noun: noun.rpartition("f")[0] + "ves" for noun in _WITH_VES.split()}
_ENDINGS |= {"o": "oes"} | {f"{consonant}y": f"{consonant}ies" for consonant in "bcdfghklmnprstvxz"}
# These only look like the plural of the word without their "s".
_NOT_PLURAL = {"as", "is", "us", "has", "his", "its", "was", "yes", "does", "news"}


@lru_cache(maxsize=2**12)
def plurals(word: str) -> frozenset[str]:
    """The ways in which a lower-case word may be written in the plural. Some are no real words, and match nothing."""
    forms = {word + ("es" if word.endswith(("s", "x", "z", "sh")) else "s")}
    forms |= {word + "es"} if word.endswith("ch") else set()
    forms |= {word.removesuffix(ending) + plural for ending, plural in _ENDINGS.items() if word.endswith(ending)}
    forms |= {_IRREGULAR[word]} if word in _IRREGULAR else set()
    return frozenset(forms - _NOT_PLURAL)
