"""A tiny checkpoint that knows a few words, through the pipeline, on the kinds of input that users have."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import pipeline

from aspectra import TripletExtractor

FOLDER = Path(__file__).with_name("format-1")
PHRASES = st.sampled_from(
    ["The food is great", "awful staff", " wasn't ", ". ", "\n", "<br>", "&amp;", "</s>", "\udc80"]
)
ANY_TEXT = st.lists(st.text(max_size=6) | PHRASES, max_size=10).map("".join)
GREAT, AWFUL = ("food", "great", "positive"), ("room", "awful", "negative")
CASES = {
    "long review": ("We think. " * 100 + "The room was awful.", [AWFUL]),
    **{f"gap {gap!r}": (f"great food.{gap}awful room.", [GREAT, AWFUL]) for gap in ("  ", "\t", "\r\n", "\xa0")},
    "wrapped line": ("The room was\nawful.", [AWFUL]),
    "markup": ("great food.<br /><br />awful&nbsp;room.", [GREAT, AWFUL]),
    "repeats": ("The food is great. The food is great.", [GREAT, GREAT]),
    "pairing": ("The food is great but the room was awful.", [GREAT, AWFUL]),
}


@pytest.fixture(scope="module", params=[1, 4], ids=["greedy", "beam 4"])
def extract(request, parser):
    return pipeline("aspect-triplet-extraction", model=FOLDER, device="cpu", model_kwargs={"num_beams": request.param})


def near(triplets, tolerance=2e-4):
    return [{**triplet, "score": pytest.approx(triplet["score"], abs=tolerance)} for triplet in triplets]


def assert_offsets(text, triplets):
    for term in "aspect", "opinion":
        assert all(text[t[f"{term}_start"] : t[f"{term}_end"]] == t[term] != "" for t in triplets)


def test_a_checkpoint_of_format_1_gives_its_saved_results_after_a_move(parser, tmp_path):
    saved = [json.loads(line) for line in (FOLDER / "results.jsonl").read_text(encoding="utf-8").splitlines()]
    extractor = TripletExtractor.load(shutil.copytree(FOLDER, tmp_path / "moved"), "cpu")
    assert max(len(review["triplets"]) for review in saved) == 5
    assert list(extractor.extract(r["text"] for r in saved)) == [near(r["triplets"], 0.02) for r in saved]


def test_the_pipeline_takes_the_number_of_beams(extract, request):
    assert extract.model.config.num_beams == request.node.callspec.params["extract"]


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_case(extract, text, expected):
    triplets = extract(text)
    assert [(t["aspect"], t["opinion"], t["sentiment"]) for t in triplets] == expected
    assert_offsets(text, triplets)
    assert len({triplet["aspect_start"] for triplet in triplets}) == len(triplets)
    assert json.loads(json.dumps(triplets)) == triplets


def test_spacing_changes_no_score(extract):
    texts = [
        "The food, we think, wasn't good.",
        "The food , we think , was n't good .",
        "The food, we think, was\tn't good.",
    ]
    typed, *others = ([t["score"] for t in found] for found in extract(texts, threshold=0))
    assert typed
    assert others == [pytest.approx(typed, abs=2e-4)] * 2


def test_a_text_with_no_sentence_breaks_is_read_to_its_end_without_duplicates(extract):
    text = "the food is great but " * 140
    triplets = extract(text, threshold=0)
    places = [(t["aspect_start"], t["opinion_start"]) for t in triplets]
    assert len(set(places)) == len(places)
    assert max(map(max, places)) > 0.8 * len(text)
    assert_offsets(text, triplets)


def test_empty_input(extract):
    assert [len(found) for found in extract(["", "   ", "great food.\n\n\n", "..."])] == [0, 0, 1, 0]
    assert extract([]) == extract("") == []


def test_there_is_no_evidence_to_show(extract):
    assert [triplet["evidence"] for triplet in extract("great food.", evidence=True)] == [[]]


def test_each_result_belongs_to_its_input(extract):
    texts = [f"The {a} is {o}." for a in ("food", "wine list and room") for o in ("great", "not good and awful", "")]
    texts += ["great food."] * 20 + ["the room is awful but " * 8, "we think"]
    assert extract(texts) == [near(extract(text)) for text in texts]


@settings(max_examples=25)
@given(st.lists(ANY_TEXT, max_size=4), st.none() | st.integers(1, 3))
def test_in_any_texts_offsets_slice_their_terms_and_batching_changes_nothing(extract, texts, batch_size):
    for text, triplets in zip(texts, extract(texts, threshold=0, batch_size=batch_size), strict=True):
        assert_offsets(text, triplets)
        assert triplets == near(extract(text, threshold=0))
