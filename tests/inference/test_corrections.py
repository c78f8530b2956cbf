"""Corrections, on a stub whose vectors count words, so that nothing here depends on what a model has learned."""

import json
import pickle
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectra import AspectraError, TripletExtractor
from aspectra.inference.checkpoint import Checkpoint
from aspectra.inference.corrections import read_corrections, reading
from aspectra.inference.corrections.likeness import PointIndex
from aspectra.jobs import Extraction
from aspectra.schema import PointVectors
from aspectra.tables import Cell, Review

ASPECTS = {"soup", "beat", "ride", "staff", "seat"}
OPINIONS = {"great": [0.9, 0, 0], "sick": [0, 0.8, 0], "wild": [0, 0.8, 0], "rude": [0, 0.9, 0], "packed": [0, 0.2, 0]}
OPINIONS["ill"] = OPINIONS["sick"]


def meaning(words):
    seeds = (zlib.crc32(word.replace("ill", "sick").encode()) for word in words)
    vector = sum(np.random.default_rng(seed).normal(size=64) for seed in seeds)
    return vector / np.linalg.norm(vector)


class CountingBackend:
    """Pairs each opinion word with its sentence's first aspect word, or with none. Every topic is "quality"."""

    name, token_budget, pads = "stub", 64, True

    def __init__(self, tokenizer):
        self.tokenizer, self.rows = tokenizer, 0

    def run(self, batches):
        for batch in batches:
            self.rows += len(batch["input_ids"])
            rows = zip(batch["input_ids"], batch["word_tokens"], strict=True)
            sentences = [[self.tokenizer.id_to_token(ids[i]) for i in places if i >= 0] for ids, places in rows]
            pairs = [
                (row, *[next((i for i, other in enumerate(words) if other in ASPECTS), at)] * 2, at, at)
                for row, words in enumerate(sentences)
                for at, word in enumerate(words)
                if word in OPINIONS
            ]
            vectors = np.array([meaning([sentences[row][a], sentences[row][o]]) for row, a, _, o, _ in pairs])
            yield {
                "pairs": np.array(pairs, int).reshape(-1, 5),
                "scores": np.array([OPINIONS[sentences[row][o]] for row, *_, o in pairs], float).reshape(-1, 3),
                "requests": np.zeros(len(pairs)),
                "topics": np.zeros(len(pairs), int),
                "sentence_vectors": np.array([meaning(words) for words in sentences]),
                **dict.fromkeys(("pair_keys", "topic_vectors", "phrase_vectors"), vectors),
            }


def stub_extractor(**settings):
    checkpoint = Checkpoint("default")
    config = {"convention": "both", "max_tokens": 128, "threshold": 0.5, "explicit_threshold": 0.5, "key_size": 64}
    config |= {"topic_size": 64, "topic_names": ["quality", "parking"], **settings}
    config["backbone_config"] = checkpoint.config["backbone_config"]
    return TripletExtractor(CountingBackend(checkpoint.tokenizer()), checkpoint.tokenizer(), config)


@pytest.fixture(scope="module")
def extractor():
    return stub_extractor()


def corrected(text, *points, **fields):
    return {"text": text, "triplets": [{"aspect": a, "opinion": o, "sentiment": s, **fields} for a, o, s in points]}


def found(extractor, text, *corrections, **options):
    [points] = extractor.extract([text], corrections=corrections or None, **options)
    for point in points:
        for term in "aspect", "opinion":
            start, end = point[f"{term}_start"], point[f"{term}_end"]
            assert point[term] == (None if start is end is None else text[start:end])
    assert json.loads(json.dumps(points)) == points
    return points


def terms(points):
    return [(point["aspect"], point["opinion"], point["sentiment"]) for point in points]


SICK = corrected("The beat is sick.", ("beat", "sick", "positive"))


def test_a_corrected_text_comes_out_as_corrected_with_the_keys_of_any_point(extractor):
    text = "The soup was great. No parking!"
    [usual] = found(extractor, text)
    [point] = found(extractor, text, corrected(text, (None, "No parking", "negative")), threshold=1)
    assert list(point) == list(usual)
    assert (terms([point]), point["score"], point["topic"]) == ([(None, "No parking", "negative")], 1, "parking")


def test_a_text_corrected_to_nothing_gives_nothing_and_the_later_correction_stands(extractor):
    assert found(extractor, SICK["text"], SICK, corrected(SICK["text"])) == []


@pytest.mark.parametrize("copy", ["The soup isn't hot.", "THE  soup is n't\nhot", "<p>The&nbsp;soup isn’t hot!!</p>"])
def test_a_corrected_sentence_is_corrected_wherever_it_recurs(extractor, copy):
    fix = corrected("We came late. The soup isn't hot.", ("soup", "isn't hot", "negative"))
    staff, soup = found(extractor, f"The staff was rude. {copy}", fix)
    assert (staff["opinion"], soup["aspect"], soup["sentiment"]) == ("rude", "soup", "negative")
    assert soup["opinion"].startswith("is")
    assert soup["opinion"].endswith("hot")


@pytest.mark.parametrize("other", ["The soup is hot?", "The soup is hot 👎", "The soup is not hot."])
def test_a_sentence_that_says_something_else_is_no_copy(extractor, other):
    assert found(extractor, other, corrected("The soup is hot.", ("soup", "hot", "positive"))) == []


def test_an_aspect_from_another_sentence_stays_only_with_the_whole_text(extractor):
    fix = corrected("We had soup. It was overpriced.", ("soup", "over", "negative"))
    assert terms(found(extractor, " we had soup.  It was overpriced", fix)) == [("soup", "over", "negative")]
    assert terms(found(extractor, "We had tea. It was overpriced.", fix)) == [(None, "over", "negative")]
    assert found(extractor, "We had tea. It was overpriced.", fix, explicit=True) == []


def test_of_two_labels_for_one_pair_the_later_stands(extractor):
    fix = corrected(SICK["text"], ("beat", "sick", "neutral"), ("beat", "sick", "positive"))
    assert terms(found(extractor, SICK["text"], fix)) == [("beat", "sick", "positive")]


def in_cell(extractor, cell, fix):
    extraction = Extraction(lambda: extractor, corrections=[fix], any_language=True)
    [(_, points)] = extraction.results([Review.of([cell], 0)])
    assert all(cell.text[point["opinion_start"] : point["opinion_end"]] == point["opinion"] for point in points)
    return terms(points)


@pytest.mark.parametrize("text", ["Breakfast", "breakfast."])
@pytest.mark.parametrize("polarity", ["positive", "negative"])
def test_a_corrected_bare_item_keeps_the_sentiment_of_its_column(extractor, text, polarity):
    cell = Cell.of("column", text, polarity)
    [(*_, sentiment)] = in_cell(extractor, cell, corrected("Breakfast", ("Breakfast", "Breakfast", "positive")))
    assert sentiment == polarity


def test_a_correction_with_no_aspect_overrules_the_column(extractor):
    point = None, "Spotless", "positive"
    assert in_cell(extractor, Cell.of("cons", "Spotless", "negative"), corrected("Spotless", point)) == [point]


@pytest.mark.parametrize(
    "text",
    [
        "(Translated by Google) The soup is cold (Original) Sopa fría",
        "The soup is cold\nResponse from the owner: Sorry",
    ],
)
def test_a_review_of_which_a_part_is_read_comes_out_as_corrected(extractor, text):
    for given_text in text, "The soup is cold":
        fix = corrected(given_text, ("soup", "cold", "negative"))
        assert in_cell(extractor, Cell.of(None, text), fix) == [("soup", "cold", "negative")]


def test_a_corrected_point_of_the_papers_task_has_the_keys_of_the_others(extractor):
    fix = corrected("The soup is cold.", ("soup", "cold", "negative"))
    mended, own = found(extractor, "The soup is cold. The staff is rude.", fix, explicit=True)
    assert mended.keys() == own.keys()


def test_a_text_with_no_word_that_a_model_reads_can_be_corrected(extractor):
    assert terms(found(extractor, "👎", corrected("👎", (None, "👎", "negative")))) == [(None, "👎", "negative")]


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize(
    ("fix", "text", "expected"),
    [
        (SICK, "Man, that beat is so sick", [("beat", "sick", "positive")]),
        (corrected("The ride is wild."), "That ride was wild", []),
        (
            corrected("The ride is packed.", ("ride", "packed", "negative")),
            "A packed ride",
            [("ride", "packed", "negative")],
        ),
    ],
    ids=["sentiment", "false point", "missed point"],
)
def test_a_similar_point_follows(extractor, fix, text, expected, explicit):
    assert terms(found(extractor, text, explicit=explicit)) != expected
    assert terms(found(extractor, text, fix, explicit=explicit)) == expected


def test_a_similar_point_takes_the_topic_and_the_request(extractor):
    fix = corrected("The staff is rude.", ("staff", "rude", "negative"), topic="manners", request=True)
    [point] = found(extractor, "Such rude staff", fix)
    assert (point["topic"], point["request"]) == ("manners", True)


def test_with_the_users_topics_a_corrected_topic_stays_if_it_is_one_of_them(extractor):
    fix = corrected("The staff is rude.", ("staff", "rude", "negative"), topic="manners")
    for text in fix["text"], "Such rude staff":
        assert found(extractor, text, fix, topics=["rude staff", "manners"])[0]["topic"] == "manners"
        assert found(extractor, text, fix, topics=["rude staff", "seat"])[0]["topic"] == "rude staff"


def test_neighbours_that_the_model_got_right_outvote_a_lone_correction(extractor):
    agreeing = [corrected(f"The beat is sick {word}", ("beat", "sick", "negative")) for word in ("now", "too", "here")]
    assert terms(found(extractor, "That beat is sick", SICK, *agreeing)) == [("beat", "sick", "negative")]


def test_a_point_with_like_vectors_but_other_words_keeps_its_sentiment(extractor):
    [usual], [point] = found(extractor, "The beat is ill."), found(extractor, "The beat is ill.", SICK, threshold=0.4)
    assert point["sentiment"] == "negative"
    assert point["score"] == pytest.approx(usual["score"] * 1.5 / (1.5 + 1), abs=1e-4)


def test_opinions_share_words_only_if_they_are_reversed_alike():
    opinions = ["spicy", "Really SPICY!", "spicy sauce", "too spicy", "not spicy", "isn't spicy", "very"]
    points = [{"opinion": opinion, "vectors": PointVectors(*np.ones((4, 2)))} for opinion in opinions]
    shared = PointIndex([points]).likeness(points).words
    assert shared[0] == pytest.approx([1, 1, 0.5**0.5, 0, 0, 0, 0])
    assert shared[4] == pytest.approx([0, 0, 0, 0, 1, 1, 0])


def test_other_points_stay_exactly_as_they_were(extractor):
    text = "The staff was rude. Great soup. The seat was packed."
    assert found(extractor, text, SICK, evidence=True) == found(extractor, text, evidence=True)


def test_an_empty_list_corrects_nothing(extractor):
    assert list(extractor.extract([SICK["text"]], corrections=[])) == list(extractor.extract([SICK["text"]]))


def test_a_model_without_vectors_has_the_exact_part():
    extractor = stub_extractor(topic_size=0)
    assert terms(found(extractor, f"Hello. {SICK['text']}", SICK)) == [("beat", "sick", "positive")]
    assert terms(found(extractor, "That beat is sick", SICK)) == [("beat", "sick", "negative")]


def test_a_corrected_point_has_evidence_and_vectors_where_they_are_asked_for(extractor):
    fix = corrected("The beat is sick. No parking", ("beat", "sick", "positive"), (None, "No parking", "negative"))
    [points] = extractor.extract([fix["text"]], evidence=True, vectors=True, corrections=[fix])
    assert [(point["evidence"], np.shape(point["vectors"])) for point in points] == [([], (4, 64))] * 2


PIECES = st.sampled_from(["The beat is sick", "the ride is wild", "rude staff", ". ", "! ", " ", "\n\n", "<br>", "👎"])


@given(st.lists(st.lists(PIECES, max_size=6).map("".join), max_size=5))
def test_results_depend_neither_on_the_batch_nor_on_what_was_done_to_earlier_ones(extractor, texts):
    fixes = [SICK, corrected("The ride is wild! 👎", (None, "👎", "negative"))]
    together = [list(map(dict, points)) for points in extractor.extract(iter(texts), corrections=fixes)]
    for text, expected in zip(texts, together, strict=True):
        points = found(extractor, text, *fixes)
        assert points == expected
        for point in points:
            point.clear()


def test_a_file_is_taken_in_once_and_again_when_it_changes(extractor, tmp_path):
    path = tmp_path / "fixed.jsonl"
    for sentiment in "positive", "negative":  # Two files of one size, within one tick of the clock.
        path.write_text(json.dumps(corrected("The ride is wild.", ("ride", "wild", sentiment))))
        assert next(extractor.extract(["The ride is wild."], corrections=path))[0]["sentiment"] == sentiment
    rows, sent = extractor.backend.rows, pickle.loads(pickle.dumps(read_corrections(path)))
    for same in str(path), sent:
        list(extractor.extract([], corrections=same))
    assert extractor.backend.rows == rows


def test_corrections_that_cannot_be_used_are_refused_at_the_call(extractor, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 30)
    for corrections, cause in [
        ("missing.jsonl", "no label file missing.jsonl"),
        ([corrected("Nice soup", ("soup", None, "positive"))], "row 0: .* label of 'soup' has no opinion"),
        ([corrected("Nice soup", ("tea", "Nice", "positive"))], "'tea' is not in the text"),
        ([corrected("a" * 20), corrected("b" * 20)], "40 characters; the limit is 30"),
    ]:
        with pytest.raises(AspectraError, match=cause):
            extractor.extract([], corrections=corrections)


def test_the_bundled_model_takes_corrections_without_torch(tmp_path):
    (tmp_path / "fixed.jsonl").write_text(json.dumps(SICK))
    program = (
        "import sys; from aspectra import TripletExtractor\n"
        "[[point]] = TripletExtractor.load(backend='onnx').extract(['The beat is sick.'], corrections='fixed.jsonl')\n"
        "print(point['sentiment'], 'torch' in sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert output.stdout.split() == ["positive", "False"]
