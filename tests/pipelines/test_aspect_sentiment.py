import copy
import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline

from aspectra import AspectClassifier, AspectraError, TripletExtractor
from aspectra.inference import classifier as classifier_module
from aspectra.inference.checkpoint import BUNDLED_SENTIMENT_MODEL, BUNDLED_TRIPLET_MODEL

TASK = "aspect-sentiment-classification"
TOY = Path(__file__).parents[1] / "modeling" / "format-1-gemn"
MIXED = "The food was great but the wine list was awful."
TREE = "(S (S (NP (DT The) (NN food)) (VP (VBD was) (JJ great))) (CC but) (S (NP the wine list) (VP was awful)) (. .))"
ABSENT = {"aspect": "webcam", "sentiment": None, "score": None, "aspect_start": None, "aspect_end": None}


@pytest.fixture(scope="module", params=["onnx", "torch"])
def classify(request):
    return pipeline(TASK, model=TOY, device="cpu", backend=request.param)


@pytest.fixture(scope="module")
def toy():
    return AspectClassifier.load(TOY, "cpu")


def brief(results):
    return [(result["aspect"], result["aspect_start"], result["sentiment"]) for result in results]


def toy_with(folder, **settings):
    shutil.copytree(TOY, folder, dirs_exist_ok=True)
    (folder / "config.json").write_text(json.dumps(json.loads((TOY / "config.json").read_text()) | settings))
    return folder


def test_results_come_in_the_order_given_by_name_or_by_offsets(classify):
    aspects = ["WINE list", "webcam", {"start": np.int64(4), "end": 8}, {"aspect_start": 4, "aspect_end": 8}]
    results = json.loads(json.dumps(classify({"text": MIXED, "aspects": aspects})))
    assert brief(results[::2]) == [("wine list", 27, "negative"), ("food", 4, "positive")]
    assert (results[1], results[3]) == (ABSENT, results[2])


def test_a_triplet_of_another_text_is_refused(classify):
    with pytest.raises(AspectraError, match=r"'tea' from 5 to 8, where its text has 'ake'"):
        classify("Bad cake.", aspects=[{"aspect": "tea", "aspect_start": 5, "aspect_end": 8}])


def test_a_triplet_with_no_aspect_keeps_its_place_among_the_results(toy):
    unnamed = {"aspect": None, "aspect_start": None, "aspect_end": None, "opinion": "awful"}
    [[first, second]] = toy.classify([MIXED], [unnamed, {"aspect": "food", "aspect_start": 4, "aspect_end": 8}])
    assert (first, second["sentiment"]) == (dict.fromkeys(ABSENT), "positive")


def test_an_empty_cell_of_aspects_takes_the_shared_ones(classify):
    assert classify({"text": MIXED, "aspects": None}, aspects="food") == classify(MIXED, aspects="food")


def test_a_name_gives_each_mention_and_offsets_give_one(classify):
    text = "The rice was great but the rice was awful. The price was okay."
    assert brief(classify(text, aspects="rice")) == [("rice", 4, "positive"), ("rice", 27, "negative")]
    assert brief(classify(text, aspects=[{"start": 27, "end": 31}])) == [("rice", 27, "negative")]


def test_a_name_gives_its_plural_too(classify):
    results = classify("The rooms were great. The room was awful.", aspects="room")
    assert [(result["aspect"], result["aspect_start"]) for result in results] == [("rooms", 4), ("room", 26)]


def test_special_tokens_and_pretokenised_spacing_are_read_as_text(classify):
    [marked] = classify("[SEP] </s> #### The food was awful.", aspects="food")
    assert (marked["aspect"], marked["aspect_start"]) == ("food", 20)
    typed, spaced = classify(["The food, sadly, wasn't great.", "The food , sadly , was n't great ."], aspects="food")
    assert typed == spaced


def test_a_text_in_another_language_is_left_unread_unless_asked(tmp_path):
    classify = pipeline(TASK, model=toy_with(tmp_path, languages=["en"]), device="cpu", aspects="webcam")
    german = "Die Webcam ist leider schon nach zwei Wochen kaputt gegangen."
    unread, read = classify([german, "The webcam was great."])
    assert unread == [ABSENT | {"aspect": "Webcam"}]
    assert read[0]["sentiment"]
    assert classify(german, any_language=True)[0]["aspect_start"] == 4


def test_a_temperature_changes_the_scores_and_not_the_sentiments(toy, tmp_path):
    warm = AspectClassifier.load(toy_with(tmp_path, temperature=2.0), "cpu")
    [[before]], [[after]] = (model.classify([MIXED], "food", probabilities=True) for model in (toy, warm))
    roots = np.sqrt(before["probabilities"])
    assert after["probabilities"] == pytest.approx(roots / roots.sum())
    assert (after["sentiment"], after["score"]) == (before["sentiment"], round(max(after["probabilities"]), 4))


@pytest.mark.parametrize(("name", "value"), [("graph", "chian"), ("kernel", "rbf"), ("temperature", 0)])
def test_a_setting_that_cannot_be_used_is_named(tmp_path, name, value):
    with pytest.raises(AspectraError, match=f"{name} is {value!r}"):
        AspectClassifier.load(toy_with(tmp_path, **{name: value}), "cpu", "onnx")


def test_uneven_and_empty_items(classify):
    items = [{"text": MIXED, "aspects": aspects} for aspects in (["food", "wine", "list"], ["food"], [])]
    assert [len(results) for results in classify(items)] == [3, 1, 0]
    assert classify(["", "  ", "..."], aspects=["webcam"]) == [[ABSENT]] * 3
    assert classify([]) == []


def test_offsets_inside_a_word_across_sentences_or_on_no_word(classify):
    text = "The food was great.  The room was awful."
    inside, across, space = classify(text, aspects=[{"start": a, "end": b} for a, b in [(5, 7), (18, 29), (19, 21)]])
    assert (inside["aspect"], inside["sentiment"], across["aspect_end"]) == ("oo", "positive", 29)
    assert across["sentiment"]
    assert space == ABSENT | {"aspect": "  "}


def test_long_texts_are_read_to_their_end(classify):
    text = "We think the room is very okay. " * 100 + "The food was awful."
    assert brief(classify(text, aspects="food")) == [("food", text.index("food"), "negative")]
    results = classify("we think the room is okay " * 120, aspects="room", explain=True)
    assert [result["aspect_start"] for result in results] == list(range(13, 26 * 120, 26))
    for result in results[10:-10]:  # Each is read in a window that has words on both its sides.
        starts = [word["start"] for word in result["attention"][0]]
        assert 25 < starts.index(result["aspect_start"]) < len(starts) - 25


def test_a_batch_gives_what_single_calls_give_and_is_left_unchanged(classify, monkeypatch):
    monkeypatch.setattr(classifier_module, "CHUNK_TEXTS", 7)
    texts = [f"{'we think ' * (i % 9)}the food was {('great', 'awful', 'okay')[i % 3]}" for i in range(30)]
    items = [{"text": text, "aspects": ["food", "think"][: 1 + i % 2]} for i, text in enumerate(texts)]
    before = copy.deepcopy(items)
    for item, results in zip(items, classify(items), strict=True):
        assert results == [pytest.approx(result, abs=1e-3) for result in classify(item)]
    assert items == before


def test_a_generator_is_read_lazily_and_a_dataset_by_its_rows(classify):
    from datasets import Dataset

    item = {"text": MIXED, "aspects": ["food"]}
    assert brief(next(classify(itertools.repeat(item)))) == [("food", 4, "positive")]
    assert classify(Dataset.from_list([item])) == [classify(item)]


def test_default_aspects_from_a_generator_serve_every_call():
    classify = pipeline(TASK, model=TOY, device="cpu", aspects=map(str.strip, ["food "]))
    assert [brief(classify(MIXED)) for _ in range(2)] == [[("food", 4, "positive")]] * 2


def test_a_sentence_is_encoded_once_however_many_aspects_it_has():
    classifier, shapes = AspectClassifier.load(TOY, "cpu", "torch"), []
    classifier.backend.model.backbone.embeddings.register_forward_hook(lambda _, __, out: shapes.append(len(out)))
    results = list(classifier.classify([MIXED, f"Nothing here. {MIXED}"], ["food", "wine", "the"]))
    assert (shapes, [len(of_text) for of_text in results]) == ([1], [4, 4])


def test_explain_gives_each_hops_attention_to_each_word(classify):
    text = f"<p>Okay. {MIXED}"
    result, absent = classify(text, aspects=["wine list", "webcam"], explain=True)
    assert len(result["attention"]) == 2
    assert absent["attention"] is None
    for hop in result["attention"]:
        assert [word["word"] for word in hop] == [*MIXED[:-1].split(), "."]
        assert all(text[word["start"] : word["end"]] == word["word"] for word in hop)
        assert [sum(word[kind] for word in hop) for kind in ("content", "mixed")] == pytest.approx([1, 1], abs=1e-3)
        graph = [word["graph"] for word in hop]
        assert graph[0] < graph[2] < graph[4] < graph[6] == graph[7] == 1


def test_a_constituency_model_takes_its_trees_and_no_other_does(toy, tmp_path):
    classify = pipeline(TASK, model=toy_with(tmp_path, graph="constituency"), device="cpu")
    [result] = classify(MIXED, aspects="list", trees=TREE, explain=True)
    graph = {word["word"]: word["graph"] for word in result["attention"][0]}
    assert graph["the"] == graph["wine"] > graph["awful"] > graph["great"]
    with pytest.raises(AspectraError, match="reads constituency trees"):
        classify(MIXED, aspects="list")
    with pytest.raises(AspectraError, match="does not read them"):
        next(toy.classify([MIXED], "list", trees=TREE))


def test_a_constituency_model_reads_a_sentence_that_starts_inside_a_word(tmp_path):
    classifier = AspectClassifier.load(toy_with(tmp_path, graph="constituency"), "cpu")
    [[result]] = classifier.classify(["。's food"], "food", trees="(S (X 's) (NN food))", explain=True)
    assert [word["word"] for word in result["attention"][0]] == ["s", "food"]


def test_a_dependency_model_attends_along_the_parsers_tree(tmp_path, monkeypatch):
    heads = (1, 2, 2, 2, 2, 7, 7, 8, 2, 8, 2)
    monkeypatch.setattr("aspectra.text.parsing._load", lambda name: None)
    monkeypatch.setattr("aspectra.text.parsing.parse", lambda sentences: (heads for _ in sentences))
    [[result]] = AspectClassifier.load(toy_with(tmp_path, graph="dependency"), "cpu").classify(
        [MIXED], "food", explain=True
    )
    graph = {word["word"]: word["graph"] for word in result["attention"][0]}
    assert graph["."] == graph["great"] > graph["wine"]


@given(st.text(st.sampled_from("ab .!\n<>&;'é😀电\u200b\ud83d"), min_size=1, max_size=30), st.data())
def test_any_offsets_in_any_text_give_one_result(toy, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    [[result]] = toy.classify([text], [{"start": start, "end": end}])
    assert result["aspect"] == text[start:end]
    assert result["sentiment"] or not set("abé电") & set(text[start:end]) or set("<&") & set(text)


@pytest.mark.parametrize(
    ("item", "error", "message"),
    [
        (MIXED, TypeError, "Item 1 is 'The food"),
        ({"text": MIXED}, TypeError, r"Item 1 has the keys \['text'\]"),
        ({"text": None, "aspects": []}, TypeError, "text of item 1 is None"),
        ({"text": MIXED, "aspects": None}, TypeError, "aspects of item 1 are None"),
        ({"text": MIXED, "aspects": [(4, 8)]}, TypeError, r"aspect \(4, 8\)"),
        ({"text": MIXED, "aspects": [" "]}, AspectraError, "holds no word"),
        ({"text": MIXED, "aspects": ["food " * 201]}, AspectraError, "1,005 characters; the limit is 1,000"),
        ({"text": MIXED, "aspects": [{"start": 4, "end": 99}]}, AspectraError, "from 4 to 99"),
        ({"text": MIXED, "aspects": [{"start": -4, "end": 8}]}, AspectraError, "from -4 to 8"),
        ({"text": MIXED, "aspects": [{"start": 4.0, "end": 8}]}, AspectraError, "integers"),
    ],
)
def test_a_bad_item_is_named(toy, item, error, message):
    with pytest.raises(error, match=message):
        list(toy.classify([{"text": MIXED, "aspects": []}, item]))


def test_a_model_of_the_other_task_is_refused_with_what_to_use():
    for load in AspectClassifier.load, lambda model: pipeline(TASK, model=model):
        with pytest.raises(AspectraError, match=r"finds triplets: .* `aspectra extract`"):
            load(BUNDLED_TRIPLET_MODEL)
    for load in TripletExtractor.load, lambda model: pipeline("aspect-triplet-extraction", model=model):
        with pytest.raises(AspectraError, match=r"classifies given aspects: .* `aspectra classify`"):
            load(TOY)


def test_the_classifier_runs_without_pytorch_transformers_or_spacy():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'spacy', 'datasets']));"
        "from aspectra import AspectClassifier;"
        f"print(next(AspectClassifier.load(sys.argv[1], 'cpu').classify([{MIXED!r}], 'food'))[0]['sentiment'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, TOY], text=True) == "positive\n"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_cuda_gives_the_sentiments_that_the_cpu_gives(toy):
    texts, aspects = [MIXED, "The food was okay."], ["food", "wine list"]
    on_gpu = AspectClassifier.load(TOY, "cuda").classify(texts, aspects, explain=True)
    assert list(map(brief, on_gpu)) == list(map(brief, toy.classify(texts, aspects)))


@pytest.fixture(scope="module")
def bundled():
    return pipeline(TASK, device="cpu")


def test_the_bundled_classifier_gets_most_plain_cases_right(bundled):
    cases = {
        "The {} was excellent.": "positive",
        "I really like the {}.": "positive",
        "The {} was not bad at all, in fact it was lovely.": "positive",
        "The {} was terrible.": "negative",
        "The {}, sadly, wasn't any good.": "negative",
        "The price was great but the {} was awful.": "negative",
        "I asked about the {} on Tuesday.": "neutral",
    }
    aspects = ["soup", "keyboard", "room", "seat", "music", "delivery", "fabric", "lesson"]
    items = [{"text": text.format(aspect), "aspects": [aspect]} for text in cases for aspect in aspects]
    expected = [sentiment for sentiment in cases.values() for _ in aspects]
    assert np.mean([result["sentiment"] for [result] in bundled(items)] == np.array(expected)) >= 0.9


def test_the_bundled_classifier_is_small_and_needs_no_parser(bundled):
    assert (bundled.runner.backend.name, bundled.model.config.graph) == ("onnx", "chain")
    assert sum(path.stat().st_size for path in BUNDLED_SENTIMENT_MODEL.iterdir()) < 25e6
