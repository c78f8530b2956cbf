import json

import pytest
import torch

from aspectra import RliConfig, RliForTripletExtraction
from aspectra.modeling.rli.retrieval import Retriever
from aspectra.training import retriever_pretraining
from aspectra.training.retriever_pretraining import draw_partners, pretrain_relevance, ranking_loss
from aspectra.training.runs.run import run_training

FROZEN = ["--learning_rate", "0", "--head_learning_rate", "0", "--num_train_epochs", "1", "--export", "false"]


def test_the_ranking_loss_on_a_worked_case():
    # The cosines are 3/5 and 4/5.
    loss = ranking_loss(torch.tensor([[3.0, 4.0]]), torch.tensor([[2.0, 0.0]]), torch.tensor([[0.0, 7.0]]))
    assert loss.item() == pytest.approx(4 / 25 + 16 / 25)


def test_partners_have_the_same_and_another_sentiment():
    labels = torch.tensor([0, 1, 2, 0, 0, 1] * 10)
    same, different = draw_partners(labels)
    assert (labels[same] == labels).all()
    assert (labels[different] != labels).all()


def retrieval_before_and_after_pretraining():
    """For each, the share of neighbours with their query's sentiment, and the number of distinct neighbours."""
    torch.manual_seed(0)
    labels, keys = torch.randint(2, (2000,)), torch.randn(2000, 64)
    keys += 0.3 * (labels[:, None] - 0.5)  # The sentiment is in the keys, but the noise nearly drowns it.
    retriever = Retriever(RliConfig(key_size=64)).eval()
    torch.nn.init.eye_(retriever.relevance.weight)
    retriever.store.fill(keys[500:], labels[500:])

    def measure():
        neighbors = retriever(keys[:500], labels[:500], None)[1]
        return (neighbors.labels == labels[:500, None]).float().mean(), len(neighbors.entries.unique())

    before = measure()
    pretrain_relevance(retriever, keys[500:], labels[500:])
    return before, measure()


def test_pretraining_makes_retrieval_follow_the_sentiment_and_stops_before_it_collapses(monkeypatch):
    # These stand for a large set of triplets.
    monkeypatch.setattr(retriever_pretraining, "RETRIEVER_RATE", 1e-3)
    monkeypatch.setattr(retriever_pretraining, "_EPOCHS", 40)
    (accuracy_before, distinct_before), (accuracy, distinct) = retrieval_before_and_after_pretraining()
    assert accuracy > accuracy_before + 0.05
    assert distinct > 0.7 * distinct_before

    monkeypatch.setattr(retriever_pretraining, "_LEAST_VARIETY", 0)
    assert retrieval_before_and_after_pretraining()[1][1] < 0.6 * distinct_before


def changed_weights(one, other):
    before, after = (RliForTripletExtraction.from_pretrained(folder) for folder in (one, other))
    return [name for name, weight in after.named_parameters() if not torch.equal(weight, before.get_parameter(name))]


@pytest.fixture
def labels(tmp_path, toy_examples):
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(example) + "\n" for example in toy_examples))
    return str(tmp_path / "labels.jsonl")


def test_of_a_trained_model_only_w_is_pretrained(toy_checkpoint, labels, tmp_path):
    flags = ["--model", str(toy_checkpoint), "--train_file", labels, "--retriever_pretraining_file", labels]
    run_training([*flags, *FROZEN, "--output_dir", str(tmp_path / "out")])
    assert changed_weights(toy_checkpoint, tmp_path / "out") == ["retriever.relevance.weight"]


def test_of_a_new_model_all_that_the_relevance_depends_on_is_pretrained(tiny_backbone, labels, tmp_path):
    flags = ["--backbone", str(tiny_backbone), "--train_file", labels, *FROZEN]
    run_training([*flags, "--output_dir", str(tmp_path / "plain")])
    run_training([*flags, "--retriever_pretraining_file", labels, "--output_dir", str(tmp_path / "pretrained")])
    parts = {name.split(".")[0] for name in changed_weights(tmp_path / "plain", tmp_path / "pretrained")}
    assert parts == {"backbone", "pair_encoder", "retriever"}


@pytest.mark.parametrize("head_rate", ["1e-2", "1e-3"])
def test_in_joint_training_w_keeps_the_papers_rate_whatever_the_heads_is(toy_checkpoint, labels, tmp_path, head_rate):
    one_step = ["--max_steps", "1", "--warmup_steps", "0", "--weight_decay", "0", "--head_learning_rate", head_rate]
    flags = ["--model", str(toy_checkpoint), "--train_file", labels, "--export", "false", *one_step]
    run_training([*flags, "--output_dir", str(tmp_path / "out")])
    before, after = (RliForTripletExtraction.from_pretrained(folder) for folder in (toy_checkpoint, tmp_path / "out"))

    def largest_step(name):  # Adam's first step is as large as the learning rate.
        return (after.get_parameter(name) - before.get_parameter(name)).abs().max().item()

    assert largest_step("retriever.relevance.weight") == pytest.approx(1e-5, rel=0.1)
    assert largest_step("classifier.0.weight") == pytest.approx(float(head_rate), rel=0.1)
