import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, set_seed

from aspectra import AspectraError, RliConfig, RliForTripletExtraction, TripletExtractor
from aspectra.inference.torch_backend import TorchBackend
from aspectra.modeling.rli.batches import rli_batch
from aspectra.modeling.rli.markers import examples_to_mark, insert_markers
from aspectra.modeling.rli.modeling import NONE
from aspectra.modeling.rli.spans import best_of_each_row
from aspectra.modeling.triplet_targets import training_rows
from aspectra.text.windows import WindowEncoder


@pytest.fixture(scope="module")
def tokenizer(tiny_backbone):
    return AutoTokenizer.from_pretrained(tiny_backbone)


@pytest.fixture
def start(tiny_backbone, tokenizer):
    """`start(examples, **settings)` gives a model in training with a filled store, and the examples' batch."""

    def build(examples, **settings):
        set_seed(0)
        model = RliForTripletExtraction.from_backbone(tiny_backbone, head_size=16, key_size=16, **settings).train()
        encoder = WindowEncoder(tokenizer.backend_tokenizer, 64)
        batch = rli_batch(training_rows(examples, encoder, model.config.max_span_width)[0], encoder)
        model.rebuild_store([batch])
        return model, batch

    return build


def test_the_best_pairs_of_each_row():
    rows, scores = torch.tensor([0, 0, 0, 2, 3, 3, 3]), torch.tensor([0.1, 0.9, 0.5, -4.0, 0.7, 0.2, 0.8])
    assert best_of_each_row(rows, scores, 2).tolist() == [1, 2, 3, 6, 4]


def test_the_hardest_false_pairs_cross_true_aspects_and_opinions(start, labelled):
    example = labelled("food great staff awful", ("food", "great", "positive"), ("staff", "awful", "negative"))
    model, batch = start([example], false_pairs=2, num_neighbors=0)
    optimizer = torch.optim.Adam(model.detector.parameters(), 0.03)
    for _ in range(40):
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    keys, labels, _ = model.encode_labels([batch], false_pairs=True)
    assert labels.tolist() == [0, 1, NONE, NONE]
    crossed = model.eval().label_keys(batch | {"labels": torch.tensor([[0, 0, 0, 3, 3, 0], [0, 2, 2, 1, 1, 0]])})
    assert torch.cdist(crossed, keys[2:]).min(1).values.max() < 1e-3


def test_false_pairs_are_retrieved_from_other_sentences_and_are_no_evidence(start, tokenizer, toy_examples):
    model, batch = start(toy_examples[:6], false_pairs=3)
    output, sources = model(**batch), model.retriever.store.index.sources
    assert (output.neighbor_labels == NONE).any()
    assert (sources[output.neighbors] != batch["sources"][output.pairs[:, 0]]).all()

    extractor = TripletExtractor(TorchBackend(model), tokenizer.backend_tokenizer, vars(model.config))
    [triplets] = extractor.extract([toy_examples[0]["text"]], threshold=0, evidence=True)
    assert min(len(triplet["evidence"]) for triplet in triplets) < model.config.num_neighbors


@pytest.mark.parametrize(
    ("following", "expected"),
    [
        ([1, 2, 3, 4], "a[b]c{d}e"),
        ([2, 4, 1, 2], "a{b}[cd]e"),
        ([1, 2, 2, 3], "a[b]{c}de"),
        ([1, 3, 1, 3], "a[{bc]}de"),
    ],
)
def test_markers_stand_around_their_spans(following, expected):
    tokens, markers = (torch.tensor([[float(ord(c))] for c in text]) for text in ("abcde", "[]{}"))
    marked, places = insert_markers(tokens.unsqueeze(0), markers, torch.tensor([following]))
    assert "".join(chr(int(code)) for code in marked.flatten()) == expected
    assert [expected[place] for place in places[0]] == list("[]{}")


def test_a_row_with_many_triplets_still_shows_its_likeliest_false_pair():
    torch.manual_seed(0)
    rows, is_triplet = torch.tensor([0, 0, 0, 0, 0, 1, 1]), torch.tensor([1, 1, 1, 0, 0, 0, 0]).bool()
    chances = torch.tensor([0.9, 0.8, 0.7, 0.1, 0.2, 0.4, 0.3])
    drawn = {tuple(sorted(examples_to_mark(rows, chances, is_triplet, 1).tolist())) for _ in range(50)}
    assert drawn == {(0, 4, 5), (1, 4, 5), (2, 4, 5)}


def test_the_second_reading_has_the_gold_pairs_between_brackets_and_learns(start, tokenizer, labelled):
    examples = [
        labelled("the wine list was not good", ("wine list", "not good", "negative")),
        labelled("great room", ("room", "great", "positive")),
    ]
    model, batch = start(examples, marked_pairs=1, marked_examples=1)
    seen = []
    model.backbone.register_forward_pre_hook(lambda _, __, inputs: seen.append(inputs), with_kwargs=True)
    model(**batch).loss.backward()
    ids = torch.cdist(seen[1]["inputs_embeds"], model.get_input_embeddings().weight).argmin(2)
    read = [
        tokenizer.convert_ids_to_tokens(row[mask > 0]) for row, mask in zip(ids, seen[1]["attention_mask"], strict=True)
    ]
    assert len(read) == 3  # The short sentence has room for one candidate pair only.
    assert [" ".join(row) for row in read[1:]] == [
        "[CLS] the [ wine list ] was { not good } [SEP]",
        "[CLS] { great } [ room ] [SEP]",
    ]
    assert model.marked_reader.markers.weight.grad.abs().sum(1).all()


@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert"])
def test_a_marked_row_scores_alike_with_padding_and_after_saving(kind, tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    backbone = AutoConfig.for_model(kind, vocab_size=50, pad_token_id=1, **sizes)
    model = AutoModel.from_config(RliConfig(backbone_config=backbone, marked_pairs=2, min_span_score=0.0)).eval()
    alone = model(torch.tensor([[2, 7, 8, 9, 3]]), torch.tensor([[1, 2, 3]]))
    model.save_pretrained(tmp_path)
    padded = AutoModel.from_pretrained(tmp_path)(
        torch.tensor([[2, 7, 8, 9, 3, 0, 0]]), torch.tensor([[1, 2, 3, -1]]), torch.tensor([[1, 1, 1, 1, 1, 0, 0]])
    )
    torch.testing.assert_close(alone.scores, padded.scores)
    model.marked_reader = None
    first_reading = model(torch.tensor([[2, 7, 8, 9, 3]]), torch.tensor([[1, 2, 3]]))
    assert (first_reading.scores != alone.scores).any(1).sum() == 2


@pytest.mark.parametrize("head", ["detector.output", "classifier.2"])
def test_hidden_dropout_acts_in_training_only(head, start, toy_examples):
    model, batch = start(toy_examples[:2], hidden_dropout=1.0)
    seen = []
    model.get_submodule(head).register_forward_pre_hook(lambda _, inputs: seen.append(bool(inputs[0].any())))
    model(**batch)
    model.eval()(**batch)
    assert seen == [False, True]


def test_a_window_must_leave_room_for_the_markers(start, toy_examples):
    with pytest.raises(AspectraError, match="room for 124"):
        start(toy_examples[:1], marked_pairs=1)[0].check_window()
