import pytest

from aspectra.data_scripts.annotations.checking import checked_label
from aspectra.errors import AspectraError


def marked(text, aspect, opinion, sentence=None):
    """The text with a star before each term of the label."""
    label = checked_label(text, {"aspect": aspect, "opinion": opinion, "sentiment": "pos", "sentence": sentence})
    return "".join("*" * (i in (label["aspect_start"], label["opinion_start"])) + c for i, c in enumerate(text))


@pytest.mark.parametrize(
    ("expected", "aspect", "opinion", "sentence"),
    [
        ("I had tea. The *tea, sadly, was *cold.", "tea", "cold", None),
        ("good food, *good *wine", "wine", "good", None),
        ("the *food was *good and the wine was good", "food", "good", None),
        ("the *screen broke so I have *no screen", "screen", "no screen", None),
        ("It crashes. It *crashes a lot.", None, "crashes", "It crashes a lot."),
        ("*Slow. And so slow to load.", None, "slow", "Slow. And"),
        ("*Slow at first.  Then slow again.", None, "slow", "slow at  first."),
        ("bad, *bad service", None, "bad", "bad service"),
        ("A *nice *view", "view", "nice", "17"),
        (
            "We booked the room in May. The *room was big and *smelled awful.",
            "room",
            "smelled awful",
            "We booked the room in May.",
        ),
        ("We booked the room early. *Room was *dirty.", "room", "dirty", "We booked the room early."),
        ("The soup was cold. The *tea was *cold.", "tea", "cold", "The soup was cold."),
        ("We had tea. Then more *tea. It was *cold.", "tea", "cold", "more tea"),
        ("*Bad, that *tea, that other tea", "tea", "Bad", "that tea"),
    ],
)
def test_a_sentence_or_a_partner_settles_a_repeated_term(expected, aspect, opinion, sentence):
    assert marked(expected.replace("*", ""), aspect, opinion, sentence) == expected


@pytest.mark.parametrize(
    ("text", "aspect", "opinion"),
    [
        ("It crashes. It crashes a lot.", None, "crashes"),
        ("The tea was good. Now the tea is no good.", "tea", "good"),
        ("good food and wine, good service", "wine", "good"),
        ("good tea good", "tea", "good"),
        pytest.param("good tea " * 500, "tea", "good", id="many"),
    ],
)
def test_what_stays_open_is_not_guessed(text, aspect, opinion):
    with pytest.raises(AspectraError, match=r"occurs \d+ times: under `sentence`"):
        marked(text, aspect, opinion)


@pytest.mark.parametrize("blank", ["", " ", "-", "–", "--", "N/A", "NULL"])
def test_a_blank_or_a_dash_is_no_aspect(blank):
    assert marked("Check-in was slow", blank, "slow") == "Check-in was *slow"
