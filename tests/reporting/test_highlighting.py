import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra.errors import AspectraError
from aspectra.reporting import highlight
from aspectra.reporting.quotes import excerpt
from aspectra.schema import SENTIMENTS


@st.composite
def marked_texts(draw, size):
    words = st.sampled_from(["<b>", "&amp;", "😍", " ", " ", ". ", "\n", "tea", "x" * 70, "é"])
    text = "".join(draw(st.lists(words, min_size=size, max_size=4 * size)))
    triplets = []
    for sentiment in draw(st.lists(st.sampled_from(SENTIMENTS), min_size=1, max_size=4)):
        triplets.append({"sentiment": sentiment})
        for role in ("aspect", "opinion"):
            start = draw(st.integers(0, len(text) - 1))
            end = draw(st.integers(start + 1, min(len(text), start + 30)))
            triplets[-1] |= {role: text[start:end], f"{role}_start": start, f"{role}_end": end}
    return text, triplets


def test_terms_after_emoji_are_marked_and_the_rest_is_escaped(labelled):
    review = labelled("😍👩‍🍳 <i>Great</i> tea", ("tea", "Great", "positive"))
    assert highlight(**review).html == (
        '😍👩‍🍳 &lt;i&gt;<mark class="positive opinion" title="positive opinion">Great</mark>&lt;/i&gt; '
        '<mark class="positive aspect" title="positive aspect">tea</mark>'
    )


def test_an_aspect_with_opposite_opinions_is_marked_once_as_mixed(labelled):
    review = labelled("tea: hot, weak", ("tea", "hot", "positive"), ("tea", "weak", "negative"))
    assert re.findall(r'class="(\w+) aspect"', highlight(**review).html) == ["mixed"]


@given(marked_texts(3))
def test_the_text_survives_and_exactly_the_terms_are_marked(case):
    text, triplets = case
    pieces = re.findall(r'<mark class="([^"]*)"[^>]*>([^<]*)</mark>|([^<]+)', str(highlight(text, triplets).html))
    characters = [(c, classes) for classes, marked, plain in pieces for c in html.unescape(marked + plain)]
    assert "".join(c for c, _ in characters) == text
    for role in ("aspect", "opinion"):
        expected = {i for t in triplets for i in range(t[f"{role}_start"], t[f"{role}_end"])}
        assert {i for i, (_, classes) in enumerate(characters) if role in classes} == expected


def test_a_notebook_gets_the_style_too():
    shown = highlight("$5 or $10", [])._repr_html_()
    assert shown.startswith("<style>.aspectra-text") and shown.endswith('mathjax_ignore">$5 or $10</div>')


def test_triplets_of_another_text_are_refused(labelled):
    with pytest.raises(AspectraError, match="'tea' is not at 5:8"):
        highlight("Good jam", labelled("Good tea", ("tea", "Good", "positive"))["triplets"])


@given(marked_texts(40))
def test_an_excerpt_is_short_and_keeps_both_terms(case):
    text, (triplet, *_) = case
    spans = {role: (triplet[f"{role}_start"], triplet[f"{role}_end"]) for role in ("aspect", "opinion")}
    quote, label = excerpt(text, triplet["sentiment"], spans)
    assert len(quote) < 600
    assert all(piece.strip() in text for piece in quote.split("…"))
    for role in spans:
        assert quote[label[f"{role}_start"] : label[f"{role}_end"]] == triplet[role]


def test_a_request_without_an_aspect_has_its_opinion_marked(review_of):
    html = highlight(**review_of(("hours", None, "open later", "request"))).html
    assert re.findall(r'class="([^"]*)"[^>]*>([^<]*)', html) == [("request opinion", "open later")]


def test_an_aspect_that_the_text_does_not_mention_marks_nothing():
    absent = {"aspect": "jam", "sentiment": None, "aspect_start": None, "aspect_end": None}
    assert highlight("Good tea", [absent]).html == "Good tea"


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("We sat down.The tea was cold.We left.", "The tea was cold."),
        ("We sat down. The tea was cold! We left.", "The tea was cold!"),
        ("so " * 50 + "the tea was cold" + " so" * 50, "… " + "so " * 31 + "the tea was cold" + " so" * 30 + " …"),
    ],
)
def test_an_excerpt_is_the_sentence_and_shows_where_that_is_cut(text, quote):
    assert excerpt(text, "negative", {"aspect": (text.index("tea"), text.index("tea") + 3)})[0] == quote
