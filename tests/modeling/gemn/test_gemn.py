import json
import math
from itertools import pairwise
from pathlib import Path

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, set_seed

from aspectra import AspectClassifier, AspectraError, GemnConfig, GemnForAspectSentiment
from aspectra.inference.torch_backend import TorchBackend
from aspectra.modeling.gemn.attention import ContentScore, Hop
from aspectra.modeling.gemn.lstm import LstmMemories

MEMORIES = torch.tensor([[[1.0, 0.0], [0.0, 2.0], [9.0, 9.0]]])  # The third is padding.
QUESTION, GRAPH, REAL = (
    torch.tensor([[1.0, 1.0]]),
    torch.tensor([[1.0, 0.25, 0.0]]),
    torch.tensor([[True, True, False]]),
)
P = 1 / (1 + math.e), math.e / (1 + math.e)  # softmax(1, 2)
A = 1 / (1 + math.exp(-0.5)), 1 / (1 + math.exp(0.5))  # softmax(1, 0.5)
GLOVE = "the 0.1 0.2\nfood -1 1e-1\n. . . 3 4\nnot 5 6\nfood 7 7\n"


def classifier_of(model, backbone):
    tokenizer = GemnForAspectSentiment.tokenizer_for(str(backbone)).backend_tokenizer
    return AspectClassifier(TorchBackend(model), tokenizer, vars(model.config))


def test_the_three_content_scores():
    general, concatenation = ContentScore("general", 2), ContentScore("concatenation", 2)
    memory, question = MEMORIES[0, 1], QUESTION[0]
    joined = torch.cat([concatenation.question.weight, concatenation.memory.weight], 1) @ torch.cat([question, memory])
    assert ContentScore("dot", 2)(MEMORIES, QUESTION).tolist() == [[1, 2, 18]]
    torch.testing.assert_close(general(MEMORIES, QUESTION)[0, 1], question @ general.question.weight.T @ memory)
    torch.testing.assert_close(concatenation(MEMORIES, QUESTION)[0, 1], concatenation.vector.weight[0] @ joined.tanh())


@pytest.mark.parametrize(
    ("mixing", "activation", "weights"),
    [
        ("content_only", "softmax", P),
        ("content_only", "tanh", (math.tanh(1), math.tanh(2))),
        ("graph_only", "softmax", (1, 0.25)),
        ("addition", "softmax", (P[0] + 1, P[1] + 0.25)),
        ("multiplication", "softmax", A),
        ("multiplication", "tanh", (math.tanh(1), math.tanh(0.5))),
    ],
)
def test_mixing_worked_out_by_hand(mixing, activation, weights):
    hop = Hop(GemnConfig(memory_size=2, content_score="dot", mixing=mixing, content_activation=activation))
    output, _, mixed = hop(MEMORIES, QUESTION, GRAPH, REAL)
    assert mixed[0].tolist() == pytest.approx([*weights, 0])
    assert output[0].tolist() == pytest.approx([weights[0], 2 * weights[1]])


def test_concatenation_learns_how_to_join_the_two_outputs():
    hop = Hop(GemnConfig(memory_size=2, content_score="dot", mixing="concatenation"))
    expected = hop.join.weight @ torch.tensor([P[0], 2 * P[1], 1, 0.5])
    torch.testing.assert_close(hop(MEMORIES, QUESTION, GRAPH, REAL)[0][0], expected)


def test_each_hop_asks_with_the_last_question_and_output(tiny_backbone):
    model = GemnForAspectSentiment.from_backbone(str(tiny_backbone), graph="chain", hops=3)
    hops = []
    model.hop.register_forward_hook(lambda _, inputs, outputs: hops.append((inputs[1], outputs[0])))
    [[result]] = classifier_of(model, tiny_backbone).classify(["The food was great"], ["food"])
    assert len(hops) == 3
    with torch.no_grad():
        for (question, output), (following, _) in pairwise(hops):
            torch.testing.assert_close(following, question @ model.transition.weight.T + output)
        best = model.classifier(torch.cat(hops[-1][::-1], -1)).softmax(-1).max()
    assert result["score"] == pytest.approx(best.item(), abs=1e-4)


def test_the_lstm_takes_the_same_steps_in_training_but_for_its_dropout():
    set_seed(0)
    vectors, mask = torch.randn(2, 5, 3), torch.tensor([[1] * 5, [1, 1, 1, 0, 0]])
    lstm = LstmMemories(GemnConfig(memory="bilstm", memory_size=8, input_dropout=0.0, recurrent_dropout=0.0), 3)
    expected = lstm.eval()(vectors, mask)
    torch.testing.assert_close(lstm.train()(vectors, mask), expected)
    lstm.recurrent_dropout.p = 0.5
    dropped = lstm(vectors, mask)
    torch.testing.assert_close(dropped[:, 0, :4], expected[:, 0, :4])  # The first step has no recurrent input.
    assert not torch.allclose(dropped, expected)


@pytest.mark.parametrize(
    "settings",
    [
        {"mixing": "addition", "content_activation": "tanh", "content_score": "dot"},
        {"memory": "lstm", "mixing": "graph_only", "hops": 1},
        {"memory": "bilstm", "mixing": "concatenation", "content_score": "concatenation"},
    ],
)
def test_padding_and_saving_change_no_result_and_every_weight_learns(settings, tiny_backbone, tmp_path):
    model = GemnForAspectSentiment.from_backbone(str(tiny_backbone), graph="chain", **settings)
    texts, aspects = ["We think the wine list is very lovely, the food okay", "awful food"], ["food", "wine list"]
    together = list(classifier_of(model, tiny_backbone).classify(texts, aspects))
    model.save_pretrained(tmp_path)
    loaded = classifier_of(AutoModel.from_pretrained(tmp_path), tiny_backbone)
    for results, alone in zip(together, loaded.classify(texts, aspects, batch_size=1), strict=True):
        assert results == [pytest.approx(result, abs=2e-4) for result in alone]

    inputs = torch.full((1, 5), 7), torch.tensor([[1, 2, 3]]), torch.tensor([[0, 1, 1]]), torch.rand(1, 3)
    with torch.autocast("cpu", torch.bfloat16):
        model.train()(*inputs, labels=torch.tensor([2])).loss.backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


@pytest.mark.parametrize("content", [GLOVE, "\ufeff4 2\r\n" + GLOVE.replace("\n", " \r\n") + "\r\n"])
def test_a_glove_file_is_a_backbone(content, tmp_path):
    (path := tmp_path / "glove.txt").write_bytes(content.encode())
    GemnForAspectSentiment.from_backbone(str(path), graph="chain").save_pretrained(tmp_path / "model")
    GemnForAspectSentiment.tokenizer_for(str(path)).save_pretrained(tmp_path / "model")
    path.unlink()
    model, tokenizer = AutoModel.from_pretrained(tmp_path / "model"), AutoTokenizer.from_pretrained(tmp_path / "model")
    vectors = model.get_input_embeddings()(torch.tensor(tokenizer("The Food not zzz").input_ids))
    torch.testing.assert_close(vectors, torch.tensor([[0.1, 0.2], [-1, 0.1], [5, 6], [0, 0]]))
    [[result]] = AspectClassifier.load(tmp_path / "model").classify(["The food wasn't hot."], ["food"])
    assert model.config.memory == "lstm"
    assert result["sentiment"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no word vectors"), (b"a 1 2\nb 1\n", "line 2"), (b"a 1 2\nb 1 x\n", "line 2"), (b"\xff\x00", "UTF-8")],
)
def test_a_bad_glove_file_is_named(content, message, tmp_path):
    (path := tmp_path / "glove.txt").write_bytes(content)
    with pytest.raises(AspectraError, match=message):
        GemnForAspectSentiment.from_backbone(str(path))


@pytest.mark.parametrize(
    "settings",
    [{"graph": "star"}, {"hops": 0}, {"graph_decay": 0.0}, {"kernel_shape": 3.0, "kernel": "gamma_exponential"}],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(AspectraError, match=next(iter(settings))):
        GemnForAspectSentiment(GemnConfig(**settings))


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_a_checkpoint_of_format_1_gives_the_results_that_it_gave_when_it_was_saved(backend):
    folder = Path(__file__).parents[1] / "format-1-gemn"
    saved = [json.loads(line) for line in (folder / "results.jsonl").read_text(encoding="utf-8").splitlines()]
    for item, results in zip(
        saved, AspectClassifier.load(folder, "cpu", backend).classify(saved, explain=True), strict=True
    ):
        for expected, result in zip(item["results"], results, strict=True):
            for then, now in zip(expected.pop("attention") or (), result.pop("attention") or (), strict=True):
                assert now == [pytest.approx(word, abs=0.05) for word in then]
            assert result == pytest.approx(expected, abs=0.05)
