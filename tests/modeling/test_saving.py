import pytest
import torch
from transformers import AutoModel, pipeline

from aspectra import AspectraError, TripletExtractor

TASK = "aspect-triplet-extraction"


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"])
def test_an_unrelated_file_is_replaced_only_when_asked(toy_checkpoint, tmp_path, name):
    extract = pipeline(TASK, model=toy_checkpoint, device="cpu")
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(AspectraError, match=f"would replace .*{name}"):
        extract.save_pretrained(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, '{"mine": 1}')]
    extract.save_pretrained(tmp_path, overwrite=True, max_shard_size="1kB")
    TripletExtractor.load(tmp_path, "cpu")


def test_a_card_and_scores_stay_only_with_the_model_that_they_describe(toy_copy):
    card, model = (toy_copy / "README.md").read_text(), AutoModel.from_pretrained(toy_copy)
    assert "## Scores" in card
    assert "It does the papers' task" in card
    model.save_pretrained(toy_copy)
    assert (toy_copy / "README.md").read_text() == card
    assert (toy_copy / "results.json").exists()

    with torch.no_grad():
        model.classifier[0].bias += 1
    model.save_pretrained(toy_copy)
    assert "No record of its training or its scores" in (toy_copy / "README.md").read_text()
    assert not (toy_copy / "results.json").exists()


def test_the_users_own_readme_and_results_are_never_touched(toy_checkpoint, tmp_path):
    model = AutoModel.from_pretrained(toy_checkpoint)
    for name in "README.md", "results.json":
        (tmp_path / name).write_text('{"mine": 1}')
    for model.config.threshold in 0.1, 0.2:
        model.save_pretrained(tmp_path)
    assert {(tmp_path / name).read_text() for name in ("README.md", "results.json")} == {'{"mine": 1}'}
