"""The complete convention and topic vectors, on a tiny model that learns a few sentence patterns."""

import itertools
import json

import numpy as np
import pytest
from transformers import pipeline

from aspectra import AspectraError, TripletExtractor
from aspectra.training.runs.run import run_training

TOPICS = {"food": "meals", "staff": "people", "screen": "display", "room": "lodging"}
EVENT = "we think we think we think we think is not good"  # Eleven words.


def point(text, aspect, opinion, sentiment, topic, request=False):
    label = {"aspect": aspect, "opinion": opinion, "sentiment": sentiment, "request": request, "topic": topic}
    return {"text": text, "triplets": [label]}


def examples():
    for aspect, (opinion, sentiment) in itertools.product(TOPICS, [("great", "positive"), ("awful", "negative")]):
        yield point(f"The {aspect} was {opinion}.", aspect, opinion, sentiment, TOPICS[aspect])
        yield point(f"Very {opinion}!", None, opinion, sentiment, "overall")
        yield point(f"Add {aspect}!", aspect, "Add", "negative", TOPICS[aspect], request=True)
        yield point(f"{EVENT}.", None, EVENT, "negative", "overall")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_backbone):
    """Its explicit output learns only the sentences with a named aspect and an opinion word."""
    from aspectra.data_scripts.label_files import read_labels

    folder = tmp_path_factory.mktemp("complete")
    complete = read_labels(list({example["text"]: example for example in examples()}.values()))
    certain = {"positive": [1, 0, 0], "negative": [0, 1, 0]}
    explicit = [
        {"text": text, "triplets": [label | {"probabilities": certain[label["sentiment"]]}] * text.startswith("The")}
        for text, [label] in ((example["text"], example["triplets"]) for example in complete)
    ]
    dev = [point("The food is great", "food", "great", "positive", "meals")]
    for name, rows in ("complete", complete), ("explicit", explicit), ("dev", dev):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = (
        f"--backbone {tiny_backbone} --topic_embedder {tiny_backbone} --topic_size 128 --convention both "
        f"--train_file {folder}/complete.jsonl --soft_label_file {folder}/explicit.jsonl --dev_file {folder}/dev.jsonl "
        "--max_span_width 12 --head_size 64 --key_size 64 --head_dropout 0 --run_on_rate 0 --learning_rate 2e-3 "
        "--head_learning_rate 3e-3 --num_train_epochs 45 --per_device_train_batch_size 8 "
        f"--eval_strategy no --save_strategy no --logging_strategy no --use_cpu --output_dir {folder}/model"
    )
    run_training(flags.split())
    return folder / "model"


@pytest.fixture(scope="module", params=["onnx", "torch"])
def extractor(folder, request):
    return TripletExtractor.load(folder, backend=request.param)


def test_it_learns_unnamed_aspects_long_opinions_requests_and_topics(extractor):
    wanted = list(examples())
    for example, found in zip(wanted, extractor.extract([e["text"] for e in wanted]), strict=True):
        [label], [point] = example["triplets"], found
        assert {key: point[key] for key in label} == label
        assert example["text"][point["opinion_start"] : point["opinion_end"]] == point["opinion"]
        assert (point["aspect_start"] is None) == (point["aspect_end"] is None) == (label["aspect"] is None)


def test_the_papers_task_comes_from_the_same_model(extractor):
    named, unnamed, request = extractor.extract(["The room was awful.", "Very awful!", "Add food!"], explicit=True)
    assert [(point["aspect"], point["opinion"], point["topic"]) for point in named] == [("room", "awful", "lodging")]
    assert unnamed == request == []


def test_an_opinion_has_named_aspects_or_none_at_any_threshold(extractor):
    for found in extractor.extract(["Very great food staff awful", "Add very room was great"], threshold=0):
        assert found
        for a, b in itertools.combinations(found, 2):
            if a["opinion_start"] < b["opinion_end"] and b["opinion_start"] < a["opinion_end"]:
                assert a["aspect"] and b["aspect"]


def test_points_and_vectors_do_not_depend_on_the_batch(folder):
    extractor, texts = TripletExtractor.load(folder), [example["text"] for example in examples()]
    for text, [together] in zip(texts, extractor.extract(texts, vectors=True), strict=True):
        [[alone]] = extractor.extract([text], vectors=True)
        np.testing.assert_allclose(np.hstack(together.pop("vectors")), np.hstack(alone.pop("vectors")), atol=1e-5)
        assert together == alone


def test_a_sentence_is_embedded_as_its_points_sentence_vector(extractor):
    [[point]] = extractor.extract(["The food was great."], vectors=True)
    sentence, nothing = extractor.embed(["The food was great.", " "])
    assert sentence @ point["vectors"].sentence == pytest.approx(1, abs=1e-4)
    assert not nothing.any()


def test_a_fine_tune_trains_the_default_output_and_learns_new_topics(folder, tmp_path):
    rows = [point(f"Very lovely{mark}", None, "lovely", "positive", "charm") for mark in ("", " is", " was", " we")]
    (tmp_path / "own.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    flags = f"--model {folder} --train_file {tmp_path}/own.jsonl --output_dir {tmp_path}/tuned --export false --use_cpu"
    flags += " --starting_weight_share 0"
    run_training([*flags.split(), "--num_train_epochs=25", "--head_learning_rate=3e-3", "--save_strategy=no"])
    [found] = pipeline("aspect-triplet-extraction", model=str(tmp_path / "tuned"))("Very lovely")
    assert (found["aspect"], found["opinion"], found["topic"]) == (None, "lovely", "charm")


def test_a_run_can_replace_the_topic_names_by_its_commonest(folder, tmp_path):
    flags = f"--model {folder} --train_file {folder.parent}/complete.jsonl --dev_file {folder.parent}/dev.jsonl"
    flags += f" --output_dir {tmp_path} --topic_name_count 1 --max_steps 1 --export false --use_cpu"
    run_training(flags.split())
    [[found]] = TripletExtractor.load(tmp_path).extract(["The food was great."])
    assert found["topic"] == "meals"
    assert json.loads((tmp_path / "config.json").read_text())["topic_names"] == ["meals"]


def test_a_model_without_topic_vectors_says_so(toy_checkpoint):
    with pytest.raises(AspectraError, match="no topic vectors"):
        TripletExtractor.load(toy_checkpoint).embed(["price"])


def test_the_users_topics_replace_the_models_whatever_the_batch(extractor):
    texts, topics = ["The food was awful.", "The room was great.", "Very awful!"], {"a": ["food"], "b": ["room"]}
    together = list(extractor.extract(texts, topics=topics))
    assert [point["topic"] for [point] in together[:2]] == ["a", "b"]
    assert "vectors" not in together[0][0]
    alone = [point["topic"] for text in texts for [point] in extractor.extract([text], topics=topics)]
    assert alone == [point["topic"] for [point] in together]
    assert extractor.topic_sorter(topics) is extractor.topic_sorter(dict(topics))


def test_where_no_known_name_is_likely_the_aspect_is_the_topic(extractor, monkeypatch):
    monkeypatch.setattr("aspectra.inference.extractor._LEAST_TOPIC_CHANCE", 1.1)
    assert [p["topic"] for [p] in extractor.extract(["The Food was awful.", "Very awful!"])] == ["food", "overall"]


def test_topics_are_learned_from_a_table_and_scored_on_one(folder, tmp_path, monkeypatch):
    from typer.testing import CliRunner

    from aspectra.cli.app import app

    monkeypatch.chdir(tmp_path)
    teams = {"food": "kitchen", "staff": "kitchen", "screen": "engineers", "room": "engineers"}
    forms = "The {} was great.", "The {} was awful.", "Add {}!"
    rows = (f"{form.format(aspect)},{team}\n" for aspect, team in teams.items() for form in forms)
    (tmp_path / "tagged.csv").write_text("text,team\n" + "".join(rows))
    for command in "learn-topics tagged.csv", "evaluate --file tagged.csv --topics topics.json --json":
        arguments = [*command.split(), "--topic-column", "team", "--model", str(folder)]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert json.loads(result.stdout)["topic_f1"] == 1
