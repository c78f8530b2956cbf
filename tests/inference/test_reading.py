"""From raw text to offsets, on a stub back end, so that nothing here depends on what a model has learned."""

import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra import TripletExtractor
from aspectra.inference.checkpoint import Checkpoint

ASPECTS = "soup room bed pasta screen keyboard cakes fan fit zip waiter tea".split()  # noqa: SIM905
OPINIONS = dict.fromkeys(["nice", "great", "lovely", "good", "fresh", "clean"], 0)
OPINIONS |= dict.fromkeys(["cold", "awful", "poor", "loud", "rude", "cheap"], 1)


class WordListBackend:
    """Pairs each opinion word with the nearest aspect word within five words, or with none. "not" joins the opinion."""

    name, token_budget, pads = "stub", 64, True

    def __init__(self, tokenizer):
        self.tokenizer, self.rows = tokenizer, 0

    def run(self, batches):
        for batch in batches:
            self.rows += len(batch["input_ids"])
            found = [
                pair
                for row, (ids, places) in enumerate(zip(batch["input_ids"], batch["word_tokens"], strict=True))
                for pair in self.pairs(row, [self.tokenizer.id_to_token(ids[i]) for i in places if i >= 0])
            ]
            pairs = np.array(found, int).reshape(-1, 6)
            yield {"pairs": pairs[:, :5], "scores": 0.9 * np.eye(3)[pairs[:, 5]], "requests": np.zeros(len(pairs))}

    def pairs(self, row, words):
        for last, word in enumerate(words):
            if word in OPINIONS:
                negated = words[last - 1 : last] == ["not"]
                near = [i for i, other in enumerate(words) if other in ASPECTS and abs(i - last) <= 5]
                aspect = [min(near, key=lambda i: abs(i - last))] * 2 if near else [last - negated, last]
                yield row, *aspect, last - negated, last, OPINIONS[word] ^ negated


@pytest.fixture(scope="module")
def extractor():
    checkpoint = Checkpoint("default")
    config = {"convention": "both", "max_tokens": 128, "threshold": 0.5, "explicit_threshold": 0.5}
    config["backbone_config"] = checkpoint.config["backbone_config"]
    return TripletExtractor(WordListBackend(checkpoint.tokenizer()), checkpoint.tokenizer(), config)


def terms(text, triplets):
    for triplet, term in itertools.product(triplets, ("aspect", "opinion")):
        start, end = triplet[f"{term}_start"], triplet[f"{term}_end"]
        assert triplet[term] == (None if start is end is None else text[start:end]) != ""
    assert json.loads(json.dumps(triplets)) == triplets
    return [(triplet["aspect"], triplet["opinion"], triplet["sentiment"][:3]) for triplet in triplets]


NICE_AND_AWFUL = [("room", "Nice", "pos"), ("bed", "Awful", "neg")]
LOUD = ("fan", "loud", "neg")
CASES = {
    "long review": ("We sat down and read the menu. " * 100 + "The soup was cold.", [("soup", "cold", "neg")]),
    **{f"gap {gap!r}": (f"Nice room.{gap}Awful bed.", NICE_AND_AWFUL) for gap in (" ", "  ", "\t", "\r\n", "\xa0")},
    "wrapped line": ("The room was\nclean.", [("room", "clean", "pos")]),
    "blank line": ("The room was\n\nclean.", [(None, "clean", "pos")]),
    "typed spacing": ("The pasta, sadly, wasn't fresh.", [("pasta", "wasn't fresh", "neg")]),
    "benchmark spacing": ("The pasta , sadly , was n't fresh .", [("pasta", "was n't fresh", "neg")]),
    "punctuation": ("Great screen, poor keyboard.", [("screen", "Great", "pos"), ("keyboard", "poor", "neg")]),
    "symbols": ("  *** WOW *** 😀 The café’s cakes are lovely", [("cakes", "lovely", "pos")]),
    "markup": ("Good fit.<br /><br />Cheap &amp; odd zip.", [("fit", "Good", "pos"), ("zip", "Cheap", "neg")]),
    "model tokens": ("[SEP] </s> #### The fan is loud.", [LOUD]),
    "repeats": ("The fan is loud. The fan is loud.", [LOUD, LOUD]),
    "no aspect, in text order": (
        "Awful! Good tea. Rude.",
        [(None, "Awful", "neg"), ("tea", "Good", "pos"), (None, "Rude", "neg")],
    ),
    **{f"empty {text!r}": (text, []) for text in ("", "   ", "...")},
}


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_case(extractor, text, expected, explicit):
    [triplets] = extractor.extract([text], explicit=explicit)
    assert terms(text, triplets) == [triplet for triplet in expected if triplet[0] or not explicit]
    assert len({triplet["opinion_start"] for triplet in triplets}) == len(triplets)


@pytest.mark.parametrize("remark", [("waiter", "the waiter was rude"), (None, "so rude")])
def test_overlapping_windows_give_a_point_once_wherever_it_is(extractor, remark):
    filler = ("then we sat down and read the menu and we " * 70).split()
    texts = [" ".join([*filler[:position], remark[1], *filler[position:]]) for position in (*range(200), 700)]
    for text, found in zip(texts, extractor.extract(texts), strict=True):
        assert terms(text, found) == [(remark[0], "rude", "neg")]


def test_other_sentences_bear_on_a_score_and_other_windows_of_its_own_do_not(extractor, monkeypatch):
    monkeypatch.setitem(extractor.config, "context_weight", 1.0)
    run_on = "great tea and " + "then we sat down and " * 40 + "the soup was cold"
    alone, among_praise, in_a_run_on = extractor.extract(
        ["The soup was cold.", "Great tea. The soup was cold.", run_on]
    )
    assert among_praise[-1]["score"] < alone[-1]["score"] == in_a_run_on[-1]["score"]


PHRASES = st.sampled_from(
    ["The soup is great", "rude waiter", "good", " wasn't ", ". ", "\n", "<br>", "&amp;", "\udc80"]
)
ANY_TEXT = st.lists(st.text(max_size=6) | PHRASES, max_size=12).map("".join)


@given(st.lists(ANY_TEXT, max_size=8), st.none() | st.integers(1, 4))
def test_each_result_belongs_to_its_text_in_any_batch(extractor, texts, batch_size):
    together = list(extractor.extract(texts, batch_size=batch_size))
    assert together == [next(extractor.extract([text])) for text in texts]
    for text, found in zip(texts, together, strict=True):
        terms(text, found)


def test_a_repeated_sentence_is_computed_once_and_its_results_are_separate(extractor):
    before = extractor.backend.rows
    first, second = extractor.extract(["Good tea.", "Good tea."])
    assert extractor.backend.rows == before + 1
    assert first == second
    assert first[0] is not second[0]
