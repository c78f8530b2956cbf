import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.text.mentions import Mentions
from aspectra.training.data.aspect_lexicon import aspect_lexicon, known_aspects


@pytest.mark.parametrize(
    ("text", "name", "mentions"),
    [
        ("The price was fine, the rice was bad.", "rice", ["rice"]),
        ("BATTERY  life, Battery\r\nlife", "battery life", ["BATTERY  life", "Battery\r\nlife"]),
        ("battery<br>life", "battery life", ["battery<br>life"]),
        ("The battery. Life is good. The battery\n\nLife", "battery life", []),
        ("Fish &amp; chips<br />", " fish & chips ", ["Fish &amp; chips"]),
        ("Fish &amp; chips<br />", "br", []),
        ("The chef’s special; the screen's dim", "chef's special", ["chef’s special"]),
        ("The screen's dim; screens", "screen", ["screen"]),
        ("The price/quality ratio", "price", ["price"]),
        ("屏幕很清楚但是电池不耐用", "电池", ["电池"]),
        ("İİ Straße, cafe\u0301", "STRASSE", ["Straße"]),
        ("Straße, cafe\u0301", "Café", ["cafe\u0301"]),
        ("Wi\u2011Fi, wi\u2013fi, wi-fi", "wi-fi", ["Wi\u2011Fi", "wi\u2013fi", "wi-fi"]),
        ("İskender kebap", "iskender", ["İskender"]),
        ("I use C++ and C.", "c++", ["C++"]),
    ],
)
def test_a_name_matches_whole_words(text, name, mentions):
    assert [text[start:end] for start, end in Mentions(text).find(name)] == mentions


@pytest.mark.parametrize(
    ("name", "text", "mentions"),
    [
        ("battery", "Batteries, battery, batter", ["Batteries", "battery"]),
        ("key", "keys, keies", ["keys"]),
        ("box", "boxes", ["boxes"]),
        ("sandwich", "sandwiches", ["sandwiches"]),
        ("potato", "potatoes", ["potatoes"]),
        ("photo", "photos", ["photos"]),
        ("knife", "knives", ["knives"]),
        ("shelf", "shelves", ["shelves"]),
        ("salesman", "salesmen", ["salesmen"]),
        ("mouse", "mice", ["mice"]),
        ("wine list", "wine lists, wine", ["wine lists"]),
        ("bottle of wine", "two bottles of wine, bottles of", ["bottles of wine"]),
        ("rat", "rates, rats", ["rats"]),
        ("new", "news", []),
        ("glasses", "a glass", []),
    ],
)
def test_the_plural_of_a_name_matches_it_on_request(name, text, mentions):
    assert [text[start:end] for start, end in Mentions(text).find(name, or_plural=True)] == mentions


@given(
    st.lists(st.sampled_from(["rice", "Rice", "price", "rices", "😀", "&amp;", "<p>"])), st.sampled_from([" ", ", "])
)
def test_every_mention_is_found_once(words, gap):
    text = gap.join(words)
    assert [text[start:end] for start, end in Mentions(text).find("rice")] == [w for w in words if w.lower() == "rice"]


def test_a_lexicon_holds_terms_that_are_mostly_aspects_and_prefers_the_longest(labelled):
    texts = {
        "The wine list is good": "wine list",
        "Good, good wine": "wine",
        "it is good, it is, it is, it is, it is": "it",
    }
    examples = [labelled(text, (aspect, "good", "positive")) for text, aspect in texts.items()] * 2
    lexicon = aspect_lexicon([*examples, labelled("good tea", ("tea", "good", "positive"))])
    assert lexicon == {("wine", "list"), ("wine",)}
    assert known_aspects("Wine list, wine, tea", lexicon) == [{"start": 0, "end": 9}, {"start": 11, "end": 15}]
