"""Whether a text is clearly in a language that a model cannot read."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from aspectra.text.english import is_plainly_english
from aspectra.text.plain import PlainText

# The languages that are told apart, by ISO 639-1 code. The identifier knows more, but takes a few words of English
# for Maltese or Frisian far more often than a review is written in them.
_NAMES = dict(
    entry.split(":")
    for entry in """
    af:Afrikaans am:Amharic ar:Arabic az:Azerbaijani be:Belarusian bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish
    de:German el:Greek en:English es:Spanish et:Estonian eu:Basque fa:Persian fi:Finnish fr:French gu:Gujarati he:Hebrew
    hi:Hindi hr:Croatian hu:Hungarian hy:Armenian id:Indonesian is:Icelandic it:Italian ja:Japanese ka:Georgian
    kk:Kazakh km:Khmer kn:Kannada ko:Korean lo:Lao lt:Lithuanian lv:Latvian mk:Macedonian ml:Malayalam mn:Mongolian
    mr:Marathi ms:Malay my:Burmese ne:Nepali nl:Dutch no:Norwegian or:Odia pa:Punjabi pl:Polish pt:Portuguese
    ro:Romanian ru:Russian si:Sinhala sk:Slovak sl:Slovenian sq:Albanian sr:Serbian sv:Swedish sw:Swahili ta:Tamil
    te:Telugu th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu uz:Uzbek vi:Vietnamese zh:Chinese
    """.split()  # noqa: SIM905
)
# Two characters of a script that is written without spaces, or a run of other letters.
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W\d_{_UNSPACED}]+(?:'[a-z]+)?")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|[@#]\w+")
_JUDGED_CHARACTERS = 500
_CLEAR_ODDS = 5  # How many times likelier than each of the model's languages another has to be.


def language_name(code: str) -> str:
    return _NAMES.get(code, code)


def other_language(text: str, languages: Sequence[str]) -> str | None:
    """The code of the text's language if it is clearly none of `languages`, and otherwise None.

    A model that states no languages reads everything. The start of a long text stands for all of it.

    >>> other_language("Das Zimmer war schmutzig.", ["en"]), other_language("The room was dirty.", ["en"])
    ('de', None)
    """
    if not languages:
        return None
    readable = {re.split("[-_]", code)[0].lower() for code in languages}
    if "en" in readable and is_plainly_english(_words(text[:_JUDGED_CHARACTERS])):
        return None
    start = _ADDRESS.sub("", PlainText(text[: 10 * _JUDGED_CHARACTERS]).text)[:_JUDGED_CHARACTERS]
    if not _WORD.search(start):
        return None
    chances = dict(_identifier().rank(start))
    if not readable <= chances.keys():  # Text in a language that the identifier does not know looks like any other.
        return None
    likeliest = max(_NAMES, key=chances.__getitem__)
    return likeliest if chances[likeliest] > _CLEAR_ODDS * max(chances[code] for code in readable) else None


def _words(text: str) -> list[str]:
    return _WORD.findall(_ADDRESS.sub("", text).lower().replace("’", "'"))


@cache
def _identifier() -> Any:
    """Loaded on first use, which takes most of a second."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
