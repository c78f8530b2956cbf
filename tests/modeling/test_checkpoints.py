import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, PreTrainedModel, pipeline

from aspectra import AspectraError, RliConfig, RliForTripletExtraction, TripletExtractor
from aspectra.modeling.int8 import quantize

FORMAT_1 = Path(__file__).with_name("format-1")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


def test_int8_weights_load_as_floats_close_to_the_originals_and_save_again_unchanged(toy_checkpoint, tmp_path):
    model = AutoModel.from_pretrained(toy_checkpoint)
    model.save_pretrained(tmp_path / "int8", int8_weights=True)
    assert load_file(tmp_path / "int8/model.safetensors")["retriever.relevance.weight"].dtype == torch.int8
    rounded = AutoModel.from_pretrained(tmp_path / "int8")
    torch.testing.assert_close(rounded.state_dict(), model.state_dict(), atol=0.02, rtol=0)
    for int8_weights in True, False:
        rounded.save_pretrained(tmp_path / "again", int8_weights=int8_weights)
        assert AutoModel.from_pretrained(tmp_path / "again").state_digest() == rounded.state_digest()


def test_int8_products_cannot_saturate_sixteen_bits():
    values, _ = quantize(torch.randn(2000, 16, generator=torch.Generator().manual_seed(0)))
    assert 2 * 255 * values.abs().max().item() < 2**15


def test_a_missing_weight_is_an_error_and_never_random(toy_copy):
    weights = load_file(toy_copy / "model.safetensors")
    del weights["classifier.0.weight"]
    save_file(weights, toy_copy / "model.safetensors", metadata={"format": "pt"})
    with pytest.raises(AspectraError, match=r"classifier\.0\.weight"):
        TripletExtractor.load(toy_copy)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_cut_off_file_is_named_as_damaged(toy_copy, name):
    (toy_copy / name).write_bytes((toy_copy / name).read_bytes()[:300])
    with pytest.raises(AspectraError, match="damaged"):
        TripletExtractor.load(toy_copy)


@pytest.mark.parametrize("load", [TripletExtractor.load, AutoModel.from_pretrained])
def test_a_newer_format_is_refused(toy_copy, load):
    edit_config(toy_copy, format_version=99)
    with pytest.raises(AspectraError, match="format version 99"):
        load(toy_copy)


def test_a_model_of_another_kind_is_refused(tiny_backbone):
    with pytest.raises(AspectraError, match="not an Aspectra model"):
        TripletExtractor.load(tiny_backbone)
    with pytest.raises(AspectraError, match="not a model that finds triplets"):
        pipeline("aspect-triplet-extraction", model=str(tiny_backbone))


def test_a_mistyped_folder_is_not_taken_for_a_hub_id(tmp_path, monkeypatch):
    (tmp_path / "runs").mkdir()
    monkeypatch.chdir(tmp_path)
    for path in "runs/typo", "typo", "./a/b/c", "./gone/typo", tmp_path / "typo":
        with pytest.raises(AspectraError, match="no model folder"):
            TripletExtractor.load(path)


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_a_checkpoint_of_format_1_gives_the_results_that_it_gave_when_it_was_saved(backend):
    saved = [json.loads(line) for line in (FORMAT_1 / "results.jsonl").read_text(encoding="utf-8").splitlines()]
    results = TripletExtractor.load(FORMAT_1, "cpu", backend).extract([review["text"] for review in saved], 0.55)
    assert any(review["triplets"] for review in saved)
    for review, triplets in zip(saved, results, strict=True):
        assert triplets == [{**t, "score": pytest.approx(t["score"], abs=0.02)} for t in review["triplets"]]


@pytest.mark.parametrize(
    "setting", [{"max_tokens": 2}, {"threshold": 50}, {"head_dropout": -1}, {"num_neighbors": -1}, {"key_size": 0}]
)
def test_a_setting_out_of_range_is_named(tiny_backbone, setting):
    [(name, value)] = setting.items()
    with pytest.raises(AspectraError, match=f"{name} is {value}; it must be"):
        RliForTripletExtraction.from_backbone(tiny_backbone, **setting)


def test_no_way_of_loading_asks_for_kernels_from_the_hub(tiny_backbone, monkeypatch):
    asked = []
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", lambda model, wanted, *_: asked.append(wanted))
    RliForTripletExtraction.from_backbone(tiny_backbone)
    AutoModel.from_pretrained(FORMAT_1)
    pipeline("aspect-triplet-extraction", model=FORMAT_1)
    assert asked == [False] * 3


def test_a_folder_without_its_vocabulary_is_refused_and_does_not_read_every_word_as_unknown(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy", ignore=shutil.ignore_patterns("tokenizer.json"))
    with pytest.raises(AspectraError, match=r"tokenizer\.json"):
        pipeline("aspect-triplet-extraction", model=folder)
    with pytest.raises(AspectraError, match=r"tokenizer\.json"):
        AutoModel.from_pretrained(folder).push_to_hub("user/name")


def test_saving_to_a_file_is_an_error(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(AspectraError, match="is a file"):
        pipeline("aspect-triplet-extraction", model=FORMAT_1).save_pretrained(tmp_path / "taken")


@pytest.mark.parametrize(("kind", "room"), [("bert", 40), ("roberta", 38)])
def test_a_window_may_fill_the_backbones_positions_and_no_more(kind, room):
    sizes = {"vocab_size": 9, "hidden_size": 12, "num_hidden_layers": 1, "max_position_embeddings": 40}
    model = RliForTripletExtraction(RliConfig(backbone_config=AutoConfig.for_model(kind, **sizes), max_tokens=room))
    model.check_window()
    assert model.backbone(torch.full((1, room), 5)).last_hidden_state.shape[1] == room
    model.config.max_tokens += 1
    with pytest.raises(AspectraError, match=f"has room for {room}"):
        model.check_window()
