import json
import shutil
from pathlib import Path

import pytest
from transformers import AutoConfig, AutoModel, pipeline

from aspectra import AspectClassifier, AspectraError, TripletExtractor
from aspectra.inference.checkpoint import Checkpoint

SAVED = Path(__file__).with_name("modeling")
FOLDERS = {"rli": SAVED / "format-1", "gemn": SAVED / "format-1-gemn"}
ITEMS = {"rli": "The food was great.", "gemn": {"text": "The food was great.", "aspects": ["food"]}}
MISSING = object()


def with_setting(source, folder, name, value):
    config = json.loads((source / "config.json").read_text())
    *parents, name = name.split(".")
    holder = config[parents[0]] if parents else config
    if value is MISSING:
        del holder[name]
    else:
        holder[name] = value
    if not folder.exists():
        shutil.copytree(source, folder)
    (folder / "config.json").write_text(json.dumps(config))
    return folder


@pytest.mark.parametrize("kind", FOLDERS)
def test_no_missing_or_mistyped_setting_changes_a_result_or_ends_in_a_traceback(tmp_path, kind):
    def run(folder):
        if kind == "gemn":
            return list(AspectClassifier.load(folder, backend="onnx", threads=1).classify([ITEMS[kind]]))
        return list(TripletExtractor.load(folder, backend="onnx", threads=1).extract([ITEMS[kind]]))

    expected, refused = run(FOLDERS[kind]), set()
    for name in json.loads((FOLDERS[kind] / "config.json").read_text()):
        for value in MISSING, None, "1", [1]:
            try:
                assert run(with_setting(FOLDERS[kind], tmp_path / "copy", name, value)) == expected, (name, value)
            except AspectraError:
                refused.add(name)
    assert refused >= {"max_tokens", "int8_weights", "backbone_config", "model_type"}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("threshold", MISSING, "lacks the setting threshold"),
        ("threshold", "0.5", "threshold is '0.5'; it must be a number"),
        ("threshold", 50, "from 0 to 1"),
        ("max_tokens", True, "a whole number"),
        ("languages", "en", "a list, each item a string"),
        ("convention", "all", "one of explicit"),
        ("format_version", 2, "lacks the setting score_scale"),
        ("backbone_config.vocab_size", MISSING, "backbone_config.vocab_size is None"),
    ],
)
def test_every_way_of_loading_names_the_setting(tmp_path, name, value, message):
    folder = with_setting(FOLDERS["rli"], tmp_path / "copy", name, value)
    for load in Checkpoint, AutoConfig.from_pretrained, lambda path: pipeline("aspect-triplet-extraction", path):
        with pytest.raises(AspectraError, match=message):
            load(folder)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("head_dropout", "0.1"),
        ("backbone_config.hidden_size", "wide"),
        ("backbone_config.hidden_act", "gelo"),
        ("backbone_config.model_type", "brt"),
    ],
)
def test_a_setting_that_only_pytorch_reads_is_named_too(tmp_path, name, value):
    with pytest.raises(AspectraError, match=value):
        AutoModel.from_pretrained(with_setting(FOLDERS["rli"], tmp_path / "copy", name, value))
