import pytest
import torch
from safetensors.torch import load_file

from aspectra import AspectraError
from aspectra.training import AspectraTrainingArguments
from aspectra.training.adversarial import adversarial_step
from aspectra.training.runs.run import run_training


def test_each_window_moves_the_distance_up_its_own_gradient():
    embeddings, ids = torch.nn.Embedding.from_pretrained(torch.zeros(1, 2)), torch.zeros(3, 2, dtype=torch.long)
    slopes = torch.tensor([[[3.0, 0], [0, 4]], [[0, -9], [0, 0]], [[0, 0], [0, 0]]], requires_grad=True)

    def learn():
        loss = (embeddings(ids) * slopes).sum()
        loss.backward()
        return loss

    assert adversarial_step(learn, embeddings, 0.5) == 0
    # The gradient of the slopes is the sum of the vectors of the two passes.
    torch.testing.assert_close(slopes.grad, torch.tensor([[[0.3, 0], [0, 0.4]], [[0, -0.5], [0, 0]], [[0, 0], [0, 0]]]))
    assert not embeddings(ids).any()


def test_the_distance_changes_what_each_model_learns(trained, quick_flags, tmp_path):
    weights = []
    for distance in "0.1", "2":
        flags = ["--model", str(trained), "--max_steps", "3", "--adversarial_distance", distance]
        run_training([*quick_flags, *flags, "--output_dir", str(tmp_path / distance)])
        weights.append(load_file(tmp_path / distance / "model.safetensors"))
    assert any(not torch.equal(tensor, weights[1][name]) for name, tensor in weights[0].items())
    assert "| `adversarial_distance` | 2.0 |" in (tmp_path / "2" / "README.md").read_text()


def test_a_negative_distance_is_refused(tmp_path):
    with pytest.raises(AspectraError, match="0 or more"):
        AspectraTrainingArguments(tmp_path, adversarial_distance=-0.5)
