import copy
import json
import os
import shutil
import subprocess
import sys

import onnx
import pytest
import torch
from transformers import AutoModel, pipeline

from aspectra import AspectraError, TripletExtractor
from aspectra.export import onnx_model as export
from aspectra.inference import extractor as extractor_module
from aspectra.inference.checkpoint import BUNDLED_TRIPLET_MODEL
from aspectra.inference.onnx_backend import ORIGIN_KEY

TASK = "aspect-triplet-extraction"


def without_scores(results):
    return [[{**triplet, "score": None} for triplet in triplets] for triplets in results]


@pytest.fixture
def texts(toy_examples):
    return [example["text"] for example in toy_examples]


def test_onnx_is_the_default_on_a_cpu_and_finds_what_pytorch_finds(toy_checkpoint, toy_examples, texts):
    graph, reference = (TripletExtractor.load(toy_checkpoint, "cpu", backend) for backend in ("auto", "torch"))
    assert (graph.backend.name, reference.backend.name) == ("onnx", "torch")
    # With no threshold: the toy model scores a right triplet near it, where int8's rounding would decide.
    for example, *found in zip(toy_examples, graph.extract(texts, 0), reference.extract(texts, 0), strict=True):
        ours, theirs = (sorted(triplets, key=lambda triplet: -triplet["score"]) for triplets in found)
        assert ours[0] == {**example["triplets"][0], "score": pytest.approx(theirs[0]["score"], abs=0.1)}
        assert theirs[0] == {**example["triplets"][0], "score": theirs[0]["score"]}
        assert all(triplet["score"] < 0.5 for triplet in ours[1:] + theirs[1:])


def test_an_export_from_other_weights_is_never_used(toy_copy, caplog):
    model = AutoModel.from_pretrained(toy_copy)
    with torch.no_grad():
        model.classifier[-1].bias[0] += 1e-3
    model.save_pretrained(toy_copy)
    (toy_copy / "model.onnx").touch()
    assert TripletExtractor.load(toy_copy, "cpu").backend.name == "torch"
    assert "aspectra export" in caplog.text
    assert pipeline(TASK, model=toy_copy, device="cpu").extractor.backend.name == "torch"
    with pytest.raises(AspectraError, match="other weights"):
        TripletExtractor.load(toy_copy, backend="onnx")


def test_an_export_from_other_settings_is_never_used(toy_copy):
    config = json.loads((toy_copy / "config.json").read_text())
    (toy_copy / "config.json").write_text(json.dumps({**config, "threshold": 0.9}))
    assert TripletExtractor.load(toy_copy, "cpu").backend.name == "onnx"
    (toy_copy / "config.json").write_text(json.dumps({**config, "num_neighbors": 2}))
    assert TripletExtractor.load(toy_copy, "cpu").backend.name == "torch"


@pytest.mark.parametrize(
    ("setting", "backend"),
    [({}, "onnx"), ({"interpolate_keys": True}, "onnx"), ({"interpolate_keys": False}, "torch")],
)
def test_an_export_that_does_not_record_interpolate_keys_was_made_with_them(toy_copy, setting, backend):
    exported = onnx.load(toy_copy / "model.onnx")
    (entry,) = (entry for entry in exported.metadata_props if entry.key == ORIGIN_KEY)
    origin, config = json.loads(entry.value), json.loads((toy_copy / "config.json").read_text())
    del origin["settings"]["interpolate_keys"], config["interpolate_keys"]
    entry.value = json.dumps(origin)
    onnx.save(exported, toy_copy / "model.onnx")
    (toy_copy / "config.json").write_text(json.dumps(config | setting))
    assert TripletExtractor.load(toy_copy, "cpu").backend.name == backend


def test_a_damaged_or_missing_export_leaves_pytorch(toy_copy):
    (toy_copy / "model.onnx").write_bytes(b"half")
    assert TripletExtractor.load(toy_copy, "cpu").backend.name == "torch"
    (toy_copy / "model.onnx").unlink()
    assert TripletExtractor.load(toy_copy, "cpu").backend.name == "torch"
    with pytest.raises(AspectraError, match="does not exist"):
        TripletExtractor.load(toy_copy, backend="onnx")


def test_the_pipeline_follows_a_model_that_changes_in_memory(toy_checkpoint, texts, caplog):
    extract = pipeline(TASK, model=toy_checkpoint, device="cpu")
    assert extract.extractor.backend.name == "onnx"
    assert extract(texts[0])[0]["sentiment"] == "positive"
    with torch.no_grad():
        extract.model.classifier[-1].bias[1] += 100
    assert extract(texts[0])[0]["sentiment"] == "negative"
    assert "has changed since it was read" in caplog.text


def test_onnx_runs_from_a_folder_of_links_as_in_the_hubs_cache(tmp_path):
    for path in BUNDLED_TRIPLET_MODEL.iterdir():
        (tmp_path / path.name).symlink_to(path)
    assert next(TripletExtractor.load(tmp_path, backend="onnx").extract(["The staff was friendly."]))


def test_an_extractor_can_be_copied_to_another_process(toy_checkpoint, texts):
    extractor = TripletExtractor.load(toy_checkpoint, "cpu")
    assert list(copy.deepcopy(extractor).extract(texts)) == list(extractor.extract(texts))


def test_onnx_holds_no_local_path_and_no_scale_for_a_whole_batch(toy_checkpoint):
    for folder in toy_checkpoint, BUNDLED_TRIPLET_MODEL:
        content = (folder / "model.onnx").read_bytes()
        assert b".py" not in content[: content.index(b"aspectra")]
        assert sys.prefix.encode() not in content
        operators = {node.op_type for node in onnx.load_from_string(content).graph.node}
        assert "MatMulIntegerToFloat" in operators
        assert not any(operator.startswith("Dynamic") for operator in operators)


def test_export_writes_nothing_that_disagrees_with_pytorch(toy_copy, monkeypatch):
    def trace_a_wrong_model(_):
        graph = onnx.load(toy_copy / "right.onnx")
        graph.ClearField("metadata_props")
        return graph

    shutil.move(toy_copy / "model.onnx", toy_copy / "right.onnx")
    model = AutoModel.from_pretrained(toy_copy)
    with torch.no_grad():
        model.classifier[-1].bias[1] += 10
    model.save_pretrained(toy_copy)
    monkeypatch.setattr(export, "_trace", trace_a_wrong_model)
    monkeypatch.setattr(export, "quantize_model", lambda exported: None)
    monkeypatch.setattr(export, "fuse_operators", lambda exported: exported)
    with pytest.raises(AspectraError, match="too far"):
        export.export_onnx(toy_copy)
    assert not (toy_copy / "model.onnx").exists()


def test_a_repeated_sentence_is_computed_once_within_a_bounded_memory(toy_checkpoint, texts, monkeypatch):
    extractor = TripletExtractor.load(toy_checkpoint, "cpu")
    rows, pack = [], extractor.encoder.pack
    monkeypatch.setattr(extractor.encoder, "pack", lambda batch, trees: rows.extend(batch) or pack(batch, trees))
    monkeypatch.setattr(extractor_module, "CHUNK_TEXTS", 4)
    first, again = texts[:20], [" " + text for text in texts[:20]]
    results = list(extractor.extract(first + again))
    assert len(rows) == 20
    assert results[20][0]["aspect_start"] == results[0][0]["aspect_start"] + 1

    rows.clear()
    monkeypatch.setattr(extractor_module, "_REMEMBERED_WINDOWS", 3)
    assert list(extractor.extract(first + again)) == results
    assert len(rows) == 40


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "toaster"}, "toaster"),
        ({"backend": "tf"}, "'tf'"),
        ({"threads": 0}, "at least 1"),
        ({"revision": "v2"}, "Only a model on the hub"),
    ],
)
def test_a_wrong_option_of_load_is_named(toy_checkpoint, options, message):
    with pytest.raises(AspectraError, match=message):
        TripletExtractor.load(toy_checkpoint, **options)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_on_a_cpu_runs_and_is_named_as_the_reason_for_pytorch(toy_checkpoint, texts, caplog, dtype):
    extract = pipeline(TASK, model=toy_checkpoint, device="cpu", dtype=dtype)
    assert extract(texts[0])[0]["aspect"] == "food"
    assert "leave `dtype=` out" in caplog.text
    assert "aspectra export" not in caplog.text


def test_the_options_of_other_pipelines_are_taken_and_cut_nothing(toy_checkpoint, texts):
    extract, long = pipeline(TASK, model=toy_checkpoint, device="cpu", truncation=True), [" ".join(texts)]
    assert extract(long, num_workers=2, truncation=True, max_length=8, padding=True) == extract(long) != [[]]
    with pytest.raises(AspectraError, match="no option 'treshold'"):
        extract(long, treshold=0.5)


def test_the_pipeline_passes_on_the_convention_and_the_language_switch(toy_checkpoint):
    extract = pipeline(TASK, model=toy_checkpoint, device="cpu", threshold=0, model_kwargs={"languages": ["de"]})
    english = "We think the food was great, and we would like to come back with our friends."
    assert extract(english) == []
    assert extract(english, any_language=True, explicit=True) == extract(english, any_language=True) != []


@pytest.mark.parametrize(("quota", "threads", "expected"), [(3, None, 3), (3, 5, 5)])
def test_both_back_ends_keep_to_the_cpu_quota_unless_told_otherwise(
    toy_checkpoint, monkeypatch, quota, threads, expected
):
    asked = []
    monkeypatch.setattr("loky.cpu_count", lambda: quota)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    assert TripletExtractor.load(toy_checkpoint, "cpu", "onnx", threads).backend.threads == expected
    assert pipeline(TASK, model=toy_checkpoint, device="cpu", threads=threads).runner.backend.threads == expected
    TripletExtractor.load(toy_checkpoint, "cpu", "torch", threads)
    assert asked == [expected]


FORK_AFTER_A_CALL = """
import multiprocessing, aspectra
extractor = aspectra.TripletExtractor.load(device="cpu", backend="torch", threads=2)
def count(_):
    return sum(map(len, extractor.extract([f"The soup number {n} was cold." for n in range(40)], threshold=0)))
before = count(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(count, range(2)).get(timeout=60) == [before] * 2
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_process_that_is_forked_after_a_call_does_not_hang():
    env = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    done = subprocess.run([sys.executable, "-c", FORK_AFTER_A_CALL], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
def test_cuda_computes_in_half_precision_and_large_batches(toy_checkpoint, texts):
    extractor = TripletExtractor.load(toy_checkpoint, "cuda")
    dtypes = []
    layer = extractor.backend.model.backbone.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda _, __, output: dtypes.append(output.dtype))
    results = list(extractor.extract(texts))
    assert dtypes == [torch.float16]
    assert without_scores(results) == without_scores(TripletExtractor.load(toy_checkpoint, "cpu").extract(texts))
