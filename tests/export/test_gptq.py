import torch
from transformers import AutoModel, AutoTokenizer

from aspectra.export.gptq import compensated, is_rounded
from aspectra.modeling.int8 import quantize
from aspectra.training import AspectraTrainer, AspectraTrainingArguments


def nearest(weight):
    values, scale = quantize(weight)
    return values * scale[:, None]


def test_a_change_of_under_half_a_step_survives_where_plain_rounding_loses_it():
    torch.manual_seed(0)
    start = nearest(torch.randn(40, 150))
    inputs = torch.randn(500, 10) @ torch.randn(10, 150) + 0.05 * torch.randn(500, 150)
    change = 0.1 * quantize(start)[1][:, None] * inputs[:40].sign() * (start.abs() < start.abs().amax(1, keepdim=True))
    rounded = compensated(start + change, (inputs.T @ inputs).double())
    assert torch.equal(nearest(start + change), start)
    assert torch.equal(nearest(rounded), rounded)
    assert ((rounded - start - change) @ inputs.T).norm() < 0.4 * (change @ inputs.T).norm()


def test_a_fine_tuned_int8_model_is_saved_on_the_grid_with_a_fresh_store(toy_checkpoint, toy_examples, tmp_path):
    AutoModel.from_pretrained(toy_checkpoint).save_pretrained(tmp_path / "int8", int8_weights=True)
    AutoTokenizer.from_pretrained(toy_checkpoint).save_pretrained(tmp_path / "int8")
    for start, rounded in (toy_checkpoint, False), (tmp_path / "int8", True):
        args = AspectraTrainingArguments(tmp_path / str(rounded), num_train_epochs=1, use_cpu=True)
        trainer = AspectraTrainer(start, args, toy_examples)
        trainer.train()
        keys = trainer.model.retriever.store.keys.clone()
        trainer.model.rebuild_store(trainer.task.store_refresh.batches)
        assert is_rounded(trainer.model) == rounded
        assert torch.equal(keys, trainer.model.retriever.store.keys)


def test_with_int8_weights_the_model_that_is_scored_is_the_one_that_is_saved(toy_checkpoint, toy_examples, tmp_path):
    trainer = AspectraTrainer(toy_checkpoint, AspectraTrainingArguments(tmp_path, use_cpu=True), toy_examples)
    trainer.save_model(int8_weights=True, export=False)
    assert AutoModel.from_pretrained(tmp_path).state_digest() == trainer.model.state_digest()
