import dataclasses
import math

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, set_seed

from aspectra import RliConfig, RliForTripletExtraction
from aspectra.modeling.pairs import SpanEncoder
from aspectra.modeling.rli.batches import rli_batch
from aspectra.modeling.rli.index import StoreIndex
from aspectra.modeling.rli.retrieval import Retriever
from aspectra.modeling.rli.spans import OPINION, prune
from aspectra.modeling.triplet_targets import training_rows
from aspectra.modeling.words import Spans
from aspectra.text.windows import WindowEncoder
from aspectra.training.data.run_ons import run_together


@pytest.fixture(autouse=True)
def seeded():
    set_seed(0)


@pytest.fixture(scope="module")
def encoder(tiny_backbone):
    return WindowEncoder(AutoTokenizer.from_pretrained(tiny_backbone).backend_tokenizer, 128)


@pytest.fixture
def stored(tiny_backbone, encoder):
    """`stored(examples)` gives a model in training whose store holds the examples, and their rows."""

    def build(examples, **settings):
        model = RliForTripletExtraction.from_backbone(tiny_backbone, head_size=16, key_size=16, **settings).train()
        rows, _ = training_rows(examples, encoder, model.config.max_span_width)
        model.rebuild_store([rli_batch(rows, encoder)])
        return model, rows

    return build


def test_span_encoder_is_a_linear_layer_over_the_concatenation_of_eq_1():
    spans = SpanEncoder(word_size=4, size=3, max_width=8, with_mean=True)
    words = torch.randn(2, 6, 4)
    joined = torch.cat([words[1, 2], words[1, 4], words[1, 2:5].mean(0)])
    weight = torch.cat([spans.first.weight, spans.last.weight, spans.mean.weight], 1)
    expected = weight @ joined + spans.first.bias + spans.width.weight[2]
    torch.testing.assert_close(spans(words, Spans(*torch.tensor([[1], [2], [4]])))[0], expected)


def test_pruning_keeps_the_best_span_and_then_obeys_the_quota_and_the_floor():
    scores = torch.tensor([[0.2, 0.9, 0.5], [0.01, 0.02, -1.0], [0.9, 0.05, 0.3]])
    numbers, keep = prune(scores, quota=torch.tensor([2, 3, 3]), most=5, floor=0.1)
    assert [row[kept].tolist() for row, kept in zip(numbers, keep, strict=True)] == [[1, 2], [1], [0, 2]]


@pytest.mark.parametrize("with_keys", [True, False])
def test_eq_4_and_5_on_a_worked_case(with_keys):
    retriever = Retriever(RliConfig(key_size=4, num_neighbors=2, interpolate_keys=with_keys)).eval()
    retriever.store.fill(torch.eye(4)[:3], torch.tensor([0, 1, 2]))
    with torch.no_grad():
        retriever.relevance.weight.copy_(torch.diag(torch.tensor([2.0, -2.0, 2.0, 2.0])))
    # KᵀW / √4 = (1, -5, 2, 0), so the entries 2 and 0 are retrieved, with relevance 2 and 1.
    mixed, neighbors = retriever(torch.tensor([[1.0, 5.0, 2.0, 0.0]]), torch.tensor([0]), None)
    best = math.e / (math.e + 1)
    assert neighbors.entries.tolist() == [[2, 0]]
    assert mixed[0, :4].tolist() == pytest.approx([1 + (1 - best), 5, 2 + best, 0] if with_keys else [1, 5, 2, 0])
    embeddings = retriever.sentiment.weight
    torch.testing.assert_close(mixed[0, 4:], best * embeddings[2] + (1 - best) * embeddings[0])


def test_eq_8_on_a_model_that_knows_nothing(stored, encoder, labelled):
    model, rows = stored([labelled("the food was great", ("food", "great", "positive"))], extraction_loss_weight=5.0)
    for layer in model.detector.output, model.classifier[-1]:
        torch.nn.init.zeros_(layer.weight)
        torch.nn.init.zeros_(layer.bias)
    # Four words have ten spans, of three classes, and two times two candidate pairs, of four classes.
    assert model(**rli_batch(rows, encoder)).loss.item() == pytest.approx(10 * math.log(3) + 5 * 4 * math.log(4))


def test_a_sentence_never_retrieves_itself_or_a_copy_in_training(stored, encoder, labelled, toy_examples):
    copy = labelled("THE  food was great !", ("food", "great", "positive"))
    assert toy_examples[0]["text"] == "The food was great."
    model, rows = stored([toy_examples[0], copy, *toy_examples[1:20]])

    def retrieved(batch):
        output = model(**rli_batch(batch, encoder))
        return set(output.neighbors[output.neighbor_weights > 0].tolist())

    assert len(retrieved(rows[:1])) >= 5
    assert not retrieved(rows[:1]) & {0, 1}
    assert not retrieved(run_together([rows[5], rows[0]], 100)) & {0, 1, 5}
    assert retrieved([dataclasses.replace(rows[0], sources=(0,))]) >= {0, 1}, "to another sentence they are nearest"


def test_a_store_of_only_its_own_sentence_gives_nothing(stored, encoder, toy_examples):
    model, rows = stored(toy_examples[:1])
    output = model(**rli_batch(rows, encoder))
    assert output.neighbor_weights.count_nonzero() == 0
    assert output.loss.isfinite()


def test_training_without_the_index_is_refused(stored, encoder, toy_examples):
    model, rows = stored(toy_examples[:4])
    model.load_state_dict(model.state_dict())
    with pytest.raises(RuntimeError, match="rebuild_store"):
        model(**rli_batch(rows, encoder))


@pytest.mark.parametrize(
    ("settings", "w_learns", "labels_learn"),
    [
        ({}, True, True),
        ({"train_retriever": False}, False, True),
        ({"interpolate_labels": False}, True, False),
        ({"num_neighbors": 0}, False, False),
    ],
)
def test_gradients_reach_w_and_the_label_embedding(stored, encoder, toy_examples, settings, w_learns, labels_learn):
    model, rows = stored(toy_examples[:20], **settings)
    model(**rli_batch(rows[:4], encoder)).loss.backward()

    def learns(module):
        return module.weight.grad is not None and bool(module.weight.grad.abs().sum() > 0)

    assert learns(model.retriever.relevance) == w_learns
    assert learns(model.retriever.sentiment) == labels_learn
    assert learns(model.get_input_embeddings())


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
)
def test_faiss_and_the_model_find_the_same_neighbours(device):
    store = Retriever(RliConfig(key_size=32)).store.to(device)
    store.fill(torch.randn(500, 32), torch.zeros(500))
    queries, rows = torch.randn(40, 32, device=device), torch.zeros(40, dtype=torch.long, device=device)
    found = StoreIndex(store.keys, torch.arange(500)).search(queries, 5, rows, torch.tensor([[-1]], device=device))
    assert torch.equal(found, store.search(queries, 5))


def test_gold_pairs_are_trained_on_before_the_detector_finds_them(stored, encoder, toy_examples):
    model, rows = stored(toy_examples[:10])
    batch = rli_batch(rows, encoder)
    pairs = model(**batch).pairs.tolist()
    assert all(label[:5] in pairs for label in batch["labels"].tolist())


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "modernbert", "mpnet"])
def test_any_bert_like_backbone_scores_a_row_alike_with_padding_and_after_saving(kind, tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    backbone = AutoConfig.for_model(kind, vocab_size=50, pad_token_id=1, **sizes)
    model = AutoModel.from_config(RliConfig(backbone_config=backbone, head_size=8, key_size=8)).eval()
    model.retriever.store.fill(torch.randn(9, 8), torch.randint(3, (9,)))
    alone = model(torch.tensor([[2, 7, 8, 9, 3]]), torch.tensor([[1, 2, 3]]))
    model.save_pretrained(tmp_path)
    padded = AutoModel.from_pretrained(tmp_path)(
        torch.tensor([[2, 7, 8, 9, 3, 0, 0]]), torch.tensor([[1, 2, 3, -1]]), torch.tensor([[1, 1, 1, 1, 1, 0, 0]])
    )
    assert torch.equal(alone.pairs, padded.pairs)
    torch.testing.assert_close(alone.scores, padded.scores)


def test_labels_out_of_reach_are_counted_by_cause(encoder, labelled):
    wide = "so very very very very very very very very very very great"
    implicit = labelled("awful!", ("awful", "awful", "negative"))
    implicit["triplets"][0].update(aspect=None, aspect_start=None, aspect_end=None)
    examples = [
        labelled("The price/quality ratio is poor", ("price", "poor", "negative")),
        labelled("屏幕很清楚但是电池不耐用", ("电池", "不耐用", "negative")),
        labelled(f"food {wide}", ("food", wide, "positive")),
        labelled("The seafood is great", ("food", "great", "positive")),
        labelled("We had the food. It was great.", ("food", "great", "positive")),
        implicit,
    ]
    rows, out_of_reach = training_rows(examples, encoder, 8)
    assert [row.targets for row in rows if row.targets] == [((1, 1, 6, 6, 1),), ((7, 8, 9, 11, 1),)]
    assert out_of_reach == {
        "a term of more than 8 words": 1,
        "a term that is part of a word": 1,
        "terms in different sentences or windows": 1,
        "no aspect or no opinion in the text": 1,
    }


def test_the_detector_learns_an_opinion_whose_aspect_is_implicit(stored, encoder, labelled):
    implicit = labelled("We think not good.", ("We", "not good", "negative"))
    implicit["triplets"][0].update(aspect=None, aspect_start=None, aspect_end=None)
    model, rows = stored([labelled("The food was great.", ("food", "great", "positive")), implicit])
    assert (rows[1].targets, rows[1].lone_opinions, model.config.store_size) == ((), ((2, 3),), 1)

    logits = []
    model.detector.register_forward_hook(lambda _, __, output: logits.append(output[0]))
    loss = model(**rli_batch(run_together(rows, room=100), encoder)).loss
    [gradient] = torch.autograd.grad(loss, logits)
    first, last = model.detector.bounds((gradient[0, :, OPINION] < 0).nonzero()[:, 0])
    assert (first.tolist(), last.tolist()) == ([3, 6], [3, 7])


def test_run_ons_lose_the_full_stop_and_keep_the_labels_on_their_words(encoder, toy_examples):
    rows, _ = training_rows([toy_examples[0], toy_examples[7]], encoder, 8)
    [joined] = run_together(rows, room=100)
    assert joined.words == next(encoder.windows("The food was great the staff was awful.")).words
    assert joined.targets == ((1, 1, 3, 3, 0), (5, 5, 7, 7, 1))
    assert run_together(rows, room=6) == rows
