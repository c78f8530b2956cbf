"""What a column's name says about its cells."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from aspectra.tables.passages import Polarity


class Role(Enum):
    """What a name promises. The cells have the last word."""

    BODY = auto()  # "review", "Comments", "cons"
    TITLE = auto()  # A review's, or perhaps a product's.
    RELATED = auto()  # "review_pl", "feedback_food": the customer's if it reads like an opinion.
    QUESTION = auto()  # A survey's, open or closed.
    FALLBACK = auto()  # "description", "response", "clean_text": the customer's only where nothing else is.
    OTHER = auto()  # An owner's reply, a product's description, a name, an address, an id.
    UNKNOWN = auto()


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({words})s?\b")


_REVIEW = _any_of(
    "review|reviewtext|comment|feedback|verbatim|opinion|testimonial|remark|suggestion|complaint|narrative|advice"
    "|thought|bewertung|kommentar|commentaire|avis|comentario|reseña|recensione"
)
_TEXT = _any_of("text|body|content|sentence|message|tweet")
_TITLE = _any_of("title|headline|heading|header|summary|subject|titel|titre|título|titolo")
_DESCRIPTION = _any_of("description|desc|detail|note|response|answer")
_CASE = _any_of("ticket|issue|problem|case")
_TOLD = _any_of("experience|story|recommendation|problem|concern|idea")
_DERIVED = _any_of(
    "clean|cleaned|processed|preprocessed|normali[sz]ed|lemma|lemmati[sz]ed|stemmed|token|tokeni[sz]ed|lower|html"
    "|snippet|preview|excerpt|truncated"
)
TRANSLATED = _any_of("translated|translation|english|en")
_BUSINESS = (
    "owner|developer|dev|seller|vendor|merchant|host|manager|management|admin|agent|moderator|assignee|internal|private"
    "|editorial|publisher|marketing|manufacturer"
)
_SUBJECT = (
    "product|item|app|hotel|property|place|business|company|shop|store|restaurant|listing|book|movie|film|game|course"
    "|job|brand|page|room|location|venue|staff|support|official|our"
)
REPLY = re.compile(
    rf"\b(repl(y|ies|ied)|antwort|réponse|respuesta|resposta|risposta|resolution)\b"
    rf"|(?<!to )(?<!on )(?<!about )(?<!for )\b({_BUSINESS})s?\b"
    rf"|\b({_SUBJECT}|review)s? (response|answer)|\b(response|answer) (from|by|to review)"
)
_OF_THE_SUBJECT = _any_of(f"{_SUBJECT}|author|user|reviewer|profile|image|photo|video|meta|ai")
_PERSON_OR_PLACE = _any_of(
    "name|username|nickname|firstname|lastname|surname|address|street|city|town|country|postcode|zip|e ?mail|phone|bio"
)
# As a name's last word, these make it a fact about the review: "review_url", "Comment Author".
_FACT = _any_of(
    "id|uuid|url|uri|link|date|time|timestamp|at|count|length|language|lang|locale|code|type|status|source|tag|category"
    "|categories|author|user|reviewer|by|location|version|device|rating|score|star|sentiment|topic|keyword|image|photo"
    "|question|prompt|aspect|feature|product|brand|hotel|company|useragent|browser|hour|amenities"
)
_QUESTION = re.compile(
    r"^(q|qid|question) ?\d|^q \w|^(what|why|how|which|please|tell|describe|any|anything|is there|do you|did you)\b"
    r"|\b(reasons?|open ended|free text)\b"
)
_ASKS_FOR_WORDS = re.compile(
    r"\b(why|explain|describe|tell us|own words|comments?|feedback|suggestions?|anything|reasons?|thoughts"
    r"|open ended)\b"
)
_ASKS_FOR_A_CHOICE = re.compile(
    r"\b(which|where|when|who|how (often|many|much|long|old|likely|satisfied)"
    r"|how did you (hear|find out|travel|get|book|pay)"
    r"|select|tick|choose|all that apply|your (age|gender|job|role|occupation))\b"
)
_ASKS_FOR_DETAILS = re.compile(
    r"\b(your|full|first|last|company|contact|home|postal|delivery) (\w+ )?(name|address|e ?mail|phone|postcode)\b"
)
_ALONE = r"(^|review |text )({})( text| comments?| review)?$"  # Words that say little inside a longer name.
_CONS = re.compile(
    r"\b(cons|negatives?|dislike[ds]?|disadvantages?|drawbacks?|downsides?|weakness(es)?|worst|complaints?|lowlights?"
    r"|(like|enjoy)\w* (the )?least|least (like|enjoy|favou?rite)\w*|(not|t|didnt|dont) (you )?(like|enjoy)\w*"
    r"|improve\w*|(do|done|be|been) (better|differently)|went wrong|(not|t) go (so )?well|disappoint\w*|frustrat\w*"
    r"|(the|was) bad|(bad|weak) (points?|things?|parts?))\b|" + _ALONE.format("con|bad|minus(es)?")
)
_PROS = re.compile(
    r"\b(pros|positives?|liked|likes|advantages?|upsides?|strengths?|praise|highlights?|favou?rite|(the|was) good"
    r"|(?<!we )best(?! (way|time|describ))|(what|which|things?)\b.*(?<!would) you (most |really )?(like|love|enjoy)d?"
    r"|like (the )?most|(went|do|did|doing) well|(good|strong) (points?|things?|parts?))\b|"
    + _ALONE.format("pro|good|plus(es)?|(q )?like")
)


@lru_cache(maxsize=4096)
def words_of(name: str) -> str:
    """A name as words in lower case: "reviewReply.text" is "review reply text"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:500]))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def is_question(name: str) -> bool:
    return "?" in name or len(name.split()) > 5 or bool(_QUESTION.search(words_of(name)))


def asks_for_a_choice(name: str) -> bool:
    """Whether a question's wording is that of a closed one: "Which branch did you visit?"."""
    words = words_of(name)
    return bool(_ASKS_FOR_A_CHOICE.search(words)) and not _ASKS_FOR_WORDS.search(words)


def polarity_of(name: str) -> Polarity | None:
    """Negative for a column of cons, positive for one of pros, and None for one that asks for both or neither."""
    words = words_of(name)
    cons, pros = bool(_CONS.search(words)), bool(_PROS.search(_CONS.sub("", words)))
    return None if cons == pros else "negative" if cons else "positive"


def role_of(name: str) -> Role:
    words = words_of(name)
    if is_question(name):
        is_personal = _ASKS_FOR_DETAILS.search(words) and not _ASKS_FOR_WORDS.search(words)
        return Role.OTHER if is_personal or (re.search(r"\breply\b", words) and "?" not in name) else Role.QUESTION
    # In "reviews.title" and "content.label", the last telling word says what the field is.
    last = re.sub(r"( (\d+|label|value|published|raw|full|original|translated|en))+$", "", words).rpartition(" ")[2]
    is_about_it = bool(re.search(r"\b(review|comment|feedback)s? (on|about|for|of)\b", words))
    if REPLY.search(words) or (not is_about_it and (_PERSON_OR_PLACE.search(words) or _FACT.fullmatch(last))):
        return Role.OTHER
    is_review, is_text = bool(_REVIEW.search(words)), bool(_TEXT.search(words))
    if _TITLE.search(words) or _DESCRIPTION.search(words) or is_text:
        owner = _OF_THE_SUBJECT.search(_REVIEW.split(words)[-1] if is_review else words)
        if owner and not (is_text and owner[1] in ("user", "reviewer", "author")):
            return Role.OTHER
    if _DERIVED.search(words):
        return Role.FALLBACK
    if _TITLE.search(words):
        return Role.TITLE
    if _DESCRIPTION.search(words) and not is_review:
        return Role.BODY if _CASE.search(words) and "desc" in last else Role.FALLBACK
    if not (is_review or is_text or _CONS.search(words) or _PROS.search(words)):
        return Role.RELATED if _TOLD.search(words) else Role.UNKNOWN
    is_head = any(pattern.search(last) for pattern in (_REVIEW, _TEXT, _DESCRIPTION, _CONS, _PROS))
    return Role.BODY if is_head or is_about_it else Role.RELATED
