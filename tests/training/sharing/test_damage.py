import json
import shutil

import pytest
from transformers import AutoModel, BertTokenizer, pipeline

import aspectra
from aspectra import AspectraError
from aspectra.checkpoint_format import TASKS
from aspectra.modeling.architectures import ARCHITECTURES
from aspectra.schema import SENTIMENT_TASK, TRIPLET_TASK


def edit_config(folder, edit):
    config = json.loads((folder / "config.json").read_text())
    edit(config)
    (folder / "config.json").write_text(json.dumps(config))


def edit_weights(folder, edit):
    (folder / "model.safetensors").write_bytes(edit((folder / "model.safetensors").read_bytes()))


DAMAGE = {
    "cut": (edit_weights, lambda content: content[:-100], "damaged"),
    "overwritten bytes": (edit_weights, lambda content: content[:-2000] + b"\1" * 64 + content[-1936:], "damaged"),
    "newer": (edit_config, lambda config: config.update(format_version=99), "format version 99"),
    "no version": (edit_config, lambda config: config.update(format_version="1"), "not an Aspectra model"),
    "other sizes": (edit_config, lambda config: config["backbone_config"].update(vocab_size=500), "do not fit"),
    "fewer layers": (
        edit_config,
        lambda config: config["backbone_config"].update(num_hidden_layers=0, encoder_layers=0),
        "do not fit",
    ),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_checkpoint_is_an_error(trained, architecture, tmp_path, kind):
    change, edit, message = DAMAGE[kind]
    change(shutil.copytree(trained, tmp_path / "copy"), edit)
    runner = aspectra.AspectClassifier if architecture == "gemn" else aspectra.TripletExtractor
    for load in AutoModel.from_pretrained, runner.load:
        with pytest.raises(AspectraError, match=message):
            load(tmp_path / "copy")


def test_a_runner_refuses_a_tokenizer_that_knows_no_words(trained, architecture, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "copy")
    BertTokenizer().save_pretrained(folder)
    runner = aspectra.AspectClassifier if architecture == "gemn" else aspectra.TripletExtractor
    with pytest.raises(AspectraError, match=r"tokenizer\.json is missing, or was replaced"):
        runner.load(folder)


@pytest.mark.parametrize("name", ["config.json", "store_terms.json"])
@pytest.mark.parametrize("content", ["", "[1]", "3"])
def test_a_damaged_json_file_is_named(toy_copy, name, content):
    (toy_copy / name).write_text(content)
    with pytest.raises(AspectraError, match=f"{name} is damaged"):
        list(aspectra.TripletExtractor.load(toy_copy).extract(["The food was great."], evidence=True))


def test_the_other_task_and_the_other_classes_refuse_a_checkpoint(trained, architecture):
    [other] = {TRIPLET_TASK, SENTIMENT_TASK} - {TASKS[architecture]}
    with pytest.raises(AspectraError, match="not a model that"):
        pipeline(other, model=trained)
    for name in ARCHITECTURES.keys() - {architecture}:
        with pytest.raises(AspectraError, match=f"is a {architecture} model, not a {name} one"):
            ARCHITECTURES[name].from_pretrained(trained)
