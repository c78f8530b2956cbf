import json

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel
from typer.testing import CliRunner

from aspectra import AspectraError, TripletExtractor
from aspectra.cli.app import app
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.evaluation.scores import score_triplets
from aspectra.modeling.rli.batches import rli_batch
from aspectra.modeling.triplet_targets import training_rows
from aspectra.training.distillation.pruning import prune_encoder
from aspectra.training.distillation.soft_labels import consolidate, harden, read_soft_labels


def pair(aspect, opinion, *probabilities):
    offsets = dict(zip(("aspect_start", "aspect_end", "opinion_start", "opinion_end"), aspect + opinion, strict=True))
    return {**offsets, "sentiment": "neutral", "probabilities": list(probabilities)}


def test_wordings_of_one_triplet_add_up_and_teachers_are_averaged():
    first = [pair((0, 3), (8, 12), 0.5, 0, 0), pair((0, 3), (5, 12), 0.4, 0, 0), pair((0, 3), (20, 24), 0, 0.2, 0)]
    second = [pair((0, 3), (8, 12), 0.6, 0.1, 0), pair((30, 33), (8, 12), 0.03, 0, 0)]
    labels = consolidate(first + second, teachers=2)
    assert labels == [
        {**pair((0, 3), (8, 12), 0.75, 0.05, 0), "sentiment": "positive"},
        {**pair((0, 3), (20, 24), 0, 0.1, 0), "sentiment": "negative"},
    ]
    [likely] = harden({"text": "", "triplets": labels})["triplets"]
    assert (likely["opinion_start"], "probabilities" in likely) == (8, False)


def test_the_student_learns_the_teachers_probability(toy_checkpoint, labelled):
    example = labelled("The food was great.", ("food", "great", "positive"))
    example["triplets"][0]["probabilities"] = [0.6, 0.1, 0.0]
    model, encoder = AutoModel.from_pretrained(toy_checkpoint), TripletExtractor.load(toy_checkpoint).encoder
    batch = rli_batch(training_rows([example], encoder, 8)[0], encoder)
    optimizer = torch.optim.Adam(model.classifier.parameters(), 1e-3)
    for _ in range(150):
        optimizer.zero_grad()
        (output := model(**batch)).loss.backward()
        optimizer.step()
    labelled_pair = (output.pairs == batch["labels"][:, :5]).all(1)
    assert output.scores[labelled_pair][0].tolist() == pytest.approx([0.6, 0.1, 0], abs=0.03)


def test_distill_takes_a_file_of_reviews_and_stores_only_the_gold_labels(
    toy_checkpoint, tiny_backbone, toy_examples, tmp_path
):
    gold, unlabelled, out = toy_examples[::15], toy_examples[1::2] + toy_examples[2::4], tmp_path / "student"
    (tmp_path / "reviews.csv").write_text(
        "id,review\n" + "".join(f"{i},{e['text']}\n" for i, e in enumerate(unlabelled))
    )
    write_json_lines(tmp_path / "gold.jsonl", gold)
    files = [tmp_path / "reviews.csv", "--train_file", tmp_path / "gold.jsonl", "--output_dir", out]
    models = ["--teacher", toy_checkpoint, "--backbone", tiny_backbone, "--keep_feed_forward", 64]
    sizes = [
        "--per_device_train_batch_size",
        "4",
        "--num_train_epochs",
        "8",
        "--learning_rate",
        "1e-3",
        "--export",
        "false",
        "--use_cpu",
    ]
    result = CliRunner().invoke(app, ["distill", *map(str, files + models + sizes)])
    assert result.exit_code == 0, result.exception
    student = TripletExtractor.load(out)
    assert student.config["backbone_config"]["intermediate_size"] == 64
    assert student.config["store_size"] == len(gold) - 1  # One is the dev set.
    unseen = toy_examples[4::4]
    found = list(student.extract(example["text"] for example in unseen))
    assert score_triplets([example["triplets"] for example in unseen], found)["triplet_f1"] > 0.7


def test_distill_without_a_teacher_says_so():
    result = CliRunner().invoke(app, ["distill", "reviews.csv", "--output_dir", "out"])
    assert "--teacher" in str(result.exception)


def test_plain_labels_are_not_read_as_soft_ones(toy_examples, tmp_path):
    (tmp_path / "labels.jsonl").write_text(json.dumps(toy_examples[0]))
    with pytest.raises(AspectraError, match="--train_file"):
        read_soft_labels(tmp_path)


def test_slimming_drops_the_neurons_that_never_vary_and_changes_nothing(tiny_backbone):
    torch.manual_seed(0)
    tokenizer, texts = AutoTokenizer.from_pretrained(tiny_backbone), ["the food was great", "awful staff"]
    sizes = {"hidden_size": 16, "intermediate_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    backbone = BertModel(BertConfig(vocab_size=len(tokenizer), initializer_range=0.5, **sizes)).eval()
    for layer in backbone.encoder.layer:
        layer.intermediate.dense.weight.data[::2], layer.intermediate.dense.bias.data[::2] = 0, 1
    batch = tokenizer(texts, padding=True, return_tensors="pt")
    before = backbone(**batch).last_hidden_state
    prune_encoder(backbone, tokenizer, texts, layers=0, width=4)
    rebuilt = BertModel(backbone.config).eval()
    rebuilt.load_state_dict(backbone.state_dict())
    assert rebuilt.config.intermediate_size == 4
    torch.testing.assert_close(rebuilt(**batch).last_hidden_state, before, atol=1e-4, rtol=0)
    with pytest.raises(AspectraError, match="has 2 layers"):
        prune_encoder(backbone, tokenizer, texts, layers=3, width=0)
