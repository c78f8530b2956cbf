"""What a sample of a column's cells looks like: prose, names, choices or an owner's replies."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from aspectra.tables.dates import is_date
from aspectra.tables.passages import is_placeholder
from aspectra.tables.ratings import is_rating
from aspectra.tables.review import is_missing

_JUDGED_CELLS = 200
_LONGEST_TITLE = 15  # In words, on average.
_PROSE_WORDS = 3  # The fewest words in an average cell of prose.
# A run of letters between spaces, or two characters of a script that is written without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|[^\W\d_]\S*")
_CODE = re.compile(r"(?=\S*(://|@|\d|_))\S+|[\[{]\s*[\"'{\[].*[\]}]|\[\]|\{\}", re.DOTALL)  # A link, an id, or JSON.
# Words that reviews are full of, and that names, addresses and lists of options seldom have.
_VOICE = re.compile(
    r"\b(i|we|my|me|it|they|this|is|was|were|are|not|no|never|too|very|but|so|would|\w+n['’]t|good|great|bad|nice|poor"
    r"|love[ds]?|lovely|hate|awful|terrible|horrible|excellent|amazing|awesome|perfect|best|worst|disappoint\w+|rude"
    r"|slow|friendly|dirty|broken?|useless|waste|avoid|fantastic|wonderful|works|okay|ok|fine|noisy|recommend\w*"
    r"|worth|helpful|delicious|tasty|comfortable|overpriced|expensive|stopped|wrong|late|happy|brilliant|superb|scam)\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(i|my|me|we|our|us)\b", re.IGNORECASE)
_REPLY = re.compile(
    r"\b(dear (guest|customer|valued|travell?er|user|client)|for taking the time"
    r"|(sorry|glad|great|happy|pleased|delighted) to (hear|learn|read)"
    r"|(thanks?|thank you|appreciate|value)\b[^.!]{0,30}\b(your (\w+ ){0,2}(review|feedback|comments?|rating|words)"
    r"|for (staying|choosing|visiting|sharing|reaching out|letting us know|the (\w+ )?(review|feedback)))"
    r"|we (sincerely )?apologi[sz]e|we(['’]re| are) (\w+ )?(sorry|(glad|delighted|pleased|thrilled|happy) (that )?you)"
    r"|(hope|forward) to (see|welcom|serv)\w* you|please (contact|email|reach out to) (us|our))\b",
    re.IGNORECASE,
)


class Contents:
    """A column's sampled cells. Placeholders count as empty."""

    def __init__(self, values: Iterable[object]) -> None:
        filled = [value for value in values if not is_missing(value)]
        texts = [value.strip() for value in filled if isinstance(value, str)]
        self.cells = [text for text in texts if not is_placeholder(text)]
        self.is_empty = not self.cells and len(texts) == len(filled)
        self.distinct = list(dict.fromkeys(self.cells))

    def _share(self, test: Callable[[str], object]) -> float:
        judged = self.distinct[:_JUDGED_CELLS]
        return sum(bool(test(cell)) for cell in judged) / max(len(judged), 1)

    @cached_property
    def words(self) -> int:
        """In the distinct cells: a product's description is long, but the same on each of its rows."""
        return sum(len(_WORD.findall(cell)) for cell in self.distinct)

    @cached_property
    def has_words(self) -> bool:
        """Whether it holds more than numbers, dates, ratings, links and ids."""
        return self._share(lambda cell: _WORD.search(cell) and not _is_value(cell)) > 0.25

    @property
    def is_prose(self) -> bool:
        is_long = self.words >= _PROSE_WORDS * len(self.distinct)
        return (is_long or self.are_sentences) and self.has_words and not self.are_names

    @property
    def are_sentences(self) -> bool:
        return self._share(lambda cell: " " in cell and cell.endswith((".", "!"))) >= 0.5

    @cached_property
    def has_voice(self) -> bool:
        """Whether it sounds like somebody's opinion, in English."""
        return self._share(_VOICE.search) >= 0.3

    @property
    def are_names(self) -> bool:
        """Of people, products or places: nearly every word has a capital."""
        return not self.has_voice and self._share(_is_capitalised) >= 0.7

    @property
    def are_models(self) -> bool:
        """Of products, such as "steel kettle 1.7 l"."""
        return not self.has_voice and self._share(re.compile(r"\d").search) >= 0.5

    @property
    def are_blurbs(self) -> bool:
        """Long, and never about the writer."""
        return self.words > _LONGEST_TITLE * len(self.distinct) and self._share(_FIRST_PERSON.search) < 0.1

    @property
    def are_replies(self) -> bool:
        return self._share(_REPLY.search) >= 0.5

    @property
    def are_labels(self) -> bool:
        if self.is_prose:
            return False
        are_single_words = self.words <= len(self.distinct) and not self.has_voice
        return self.are_choices or are_single_words or all(map(is_rating, self.distinct))

    @property
    def are_choices(self) -> bool:
        """Whether a few options, alone or in lists, make up the column."""
        options = [option.strip() for cell in self.cells for option in re.split("[,;|]", cell)]
        return 2 * len(set(options)) <= len(options) and len(set(options)) <= 50 and not self.are_sentences


def _is_value(cell: str) -> bool:
    is_spaceless_prose = not cell.isascii() and "://" not in cell
    is_code = _CODE.fullmatch(cell) and not is_spaceless_prose
    return bool(is_code) or cell.lower() in ("true", "false") or _is_figure_in_words(cell)


def _is_figure_in_words(cell: str) -> bool:
    """As "4 out of 5 stars" and "Stayed in July 2021" are."""
    if not re.search(r"[\d★]", cell) or _VOICE.search(cell) or cell.endswith((".", "!")):
        return False
    return (len(cell.split()) <= 5 and is_rating(cell)) or is_date(cell)


def _is_capitalised(cell: str) -> bool:
    words = [word for word in _WORD.findall(cell) if word not in ("of", "the", "and", "for", "with", "in", "de", "van")]
    return sum(word[0].isupper() for word in words) >= 0.75 * len(words)
