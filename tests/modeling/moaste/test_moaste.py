import math

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, set_seed

from aspectra import AspectraError
from aspectra.modeling.moaste.channels import END, PADDING
from aspectra.modeling.moaste.configuration import MoasteConfig
from aspectra.modeling.moaste.correlation import GraphNetwork, SpanAttention, pair_loss
from aspectra.modeling.moaste.modeling import MoasteForTripletGeneration
from aspectra.modeling.moaste.pointers import follow, point, sequence_loss
from aspectra.modeling.words import Spans
from aspectra.text.windows import WindowEncoder

TEXTS = ["The food and the wine list was great and lovely.", "awful room", "Unpronounceable"]
LABELS = [[0, 1, 1, 7, 7, 0], [0, 4, 5, 7, 7, 0], [0, 1, 1, 9, 9, 0], [1, 1, 1, 0, 0, 1]]
VARIANTS = {
    "full": {},
    "w/o auxiliary channel": {"auxiliary_channel": False},
    "w/o sharing decoder unit": {"share_decoder": False},
    "w/o CEN": {"graph": "none", "calibrate": False},
    "w/o calibration": {"calibrate": False},
    "as published": {"pointer_feedback": False, "pair_features": False, "joint_scores": False},
}
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


@pytest.fixture
def new_model(tiny_bart):
    def build(**settings):
        set_seed(0)
        model = MoasteForTripletGeneration.from_backbone(tiny_bart, head_size=16, **settings).eval()
        # With a key of zero for the end, some pointer usually beats it.
        model.get_input_embeddings().weight.data[model.backbone.config.eos_token_id] = 0
        return model

    return build


@pytest.fixture
def pack(tiny_bart):
    encoder = WindowEncoder(AutoTokenizer.from_pretrained(tiny_bart).backend_tokenizer, 128)

    def tensors(texts, device="cpu"):
        words = [next(encoder.windows(text)).words for text in texts]
        chains = [(0, *range(len(row) - 1)) for row in words]
        return {name: torch.from_numpy(array).to(device) for name, array in encoder.pack(words, chains).items()}

    return tensors


def test_eq_6_is_a_softmax_over_the_rows_own_pointers_and_the_end():
    keys = torch.tensor([[1.0, 2, 3, 100, 4]]).log().unsqueeze(2)  # <s>, one word, </s>, padding, the end.
    predicted = point(torch.ones(1, 1, 1), keys, lengths=torch.tensor([1]))
    torch.testing.assert_close(predicted.exp().flatten(), torch.tensor([0.1, 0.2, 0.3, 0, 0.4]))


def test_eq_7_sums_the_channels_means():
    sequences = torch.tensor([[[1, 1, END], [END, PADDING, PADDING]]])
    assert sequence_loss(sequences, -torch.tensor([[[1.0, 2, 3], [5, 0, 0]]])) == 2 + 5


def test_eq_8_averages_each_word_with_its_head_and_its_dependents():
    network = GraphNetwork(MoasteConfig(head_size=1, graph_layers=1), word_size=1)
    network.load_state_dict({"layers.0.weight": torch.tensor([[2.0]]), "layers.0.bias": torch.tensor([-5.0])})
    words, heads = torch.tensor([[1.0, 3, 8, 1000]]).unsqueeze(2), torch.tensor([[1, 1, 1, -1]])
    torch.testing.assert_close(network(words, heads).flatten()[:3], torch.tensor([0.0, 3, 6]))


def test_eq_11_to_13_weigh_the_words_of_a_span_and_no_others():
    attention = SpanAttention(MoasteConfig(head_size=1), word_size=1)
    weights = {"scorer.0.weight": torch.tensor([[100.0]]), "scorer.2.weight": torch.tensor([[math.log(3)]])}
    attention.load_state_dict(weights)
    spans = Spans(*torch.tensor([[0, 0], [1, 3], [2, 3]]))
    pooled = attention(torch.tensor([[9.0, 0, 4, 7]]).unsqueeze(2), spans)
    torch.testing.assert_close(pooled.flatten(), torch.tensor([0 / 4 + 4 * 3 / 4, 7]))


def test_eq_16_leaves_invalid_pairs_out_of_the_sentiment_loss():
    pairs, labels = torch.tensor([[0, 0, 0, 1, 1], [0, 0, 0, 2, 2]]), torch.tensor([[0, 0, 0, 2, 2, 1]])
    valid, sentiment = torch.tensor([0.1, 0.8]).logit(), torch.tensor([[0.98, 0.01, 0.01], [0.3, 0.5, 0.2]]).log()
    expected = -(math.log(0.9) + math.log(0.8)) / 2 - math.log(0.5)
    assert pair_loss(valid, sentiment, pairs, labels).item() == pytest.approx(expected)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("settings", VARIANTS.values(), ids=VARIANTS)
def test_the_loss_reaches_every_weight_in_mixed_precision(new_model, pack, settings, device):
    model = new_model(**settings).to(device).train()
    with torch.autocast(device, torch.bfloat16):
        model(**pack(TEXTS, device), labels=torch.tensor(LABELS, device=device)).loss.backward()
    assert [name for name, p in model.named_parameters() if p.grad is None or not p.grad.isfinite().all()] == []
    assert model.pointer_head.symbols.weight.grad.any(1).tolist() == [True, True, model.config.auxiliary_channel]


def test_a_batch_with_no_triplet_has_a_loss(new_model, pack):
    output = new_model()(**pack(TEXTS), labels=torch.zeros(0, 6, dtype=torch.long))
    assert 0 < output.loss < math.inf
    assert output.pairs.shape == (0, 5)


@pytest.mark.parametrize("settings", VARIANTS.values(), ids=VARIANTS)
def test_a_saved_model_loads_through_automodel_with_the_same_output(new_model, pack, settings, tmp_path):
    model = new_model(**settings)
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    for labels in None, torch.tensor(LABELS):
        torch.testing.assert_close(*(dict(one(**pack(TEXTS), labels=labels)) for one in (loaded, model)))


def test_int8_scales_the_embeddings_that_both_halves_share_once(new_model, tmp_path):
    model = new_model()
    model.save_pretrained(tmp_path, int8_weights=True)
    rounded = AutoModel.from_pretrained(tmp_path)
    assert rounded.state_digest() != model.state_digest()
    torch.testing.assert_close(rounded.state_dict(), model.state_dict(), atol=0.01, rtol=0)


def test_unshared_decoders_all_start_as_the_pretrained_one(new_model, tiny_bart):
    backbone = new_model(share_decoder=False).backbone
    weights = [decoder.layers[0].fc1.weight for decoder in (backbone.decoder, *backbone.other_decoders)]
    assert len({weight.data_ptr() for weight in weights}) == 3
    assert all(weight.equal(AutoModel.from_pretrained(tiny_bart).decoder.layers[0].fc1.weight) for weight in weights)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("beams", [1, 4])
def test_cached_search_scores_its_output_as_one_uncached_pass_does(new_model, pack, beams, device):
    model, batch = new_model(num_beams=beams).to(device), pack(TEXTS, device)
    source, _ = model.encode(batch["input_ids"], batch["attention_mask"], batch["word_tokens"])
    sequences, searched = model.generate_spans(source)
    written = sequences != PADDING
    assert len(set(written.sum(2).flatten().tolist())) > 2
    followed = follow(model.backbone.decoder, source, [0, 1], sequences, model.config)
    torch.testing.assert_close(searched[written], followed[written], atol=1e-4, rtol=0)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("beams", [1, 4])
def test_an_untrained_model_writes_well_formed_spans_too(new_model, pack, beams, device):
    model, batch = new_model(num_beams=beams, max_span_width=2).to(device), pack([*TEXTS, "a b c d " * 30], device)
    with torch.autocast(device, torch.float16, enabled=device == "cuda"):
        output = model(**batch)
    lengths = (batch["word_tokens"] >= 0).sum(1)
    assert len(output.pairs) > 4
    assert ((output.scores >= 0) & (output.scores <= 1)).all()
    for row, *bounds in output.pairs.tolist():
        assert all(0 <= first <= last < min(first + 2, lengths[row]) for first, last in (bounds[:2], bounds[2:]))


def test_the_encoder_and_the_cross_attentions_keys_are_computed_once_for_all_channels_and_beams(new_model, pack):
    model, rows = new_model(num_beams=4), []
    for module in model.backbone.encoder.layers[0].fc1, model.backbone.decoder.layers[0].encoder_attn.k_proj:
        module.register_forward_hook(lambda _, inputs, output: rows.append(len(output)))
    model(**pack(TEXTS))
    assert rows == [len(TEXTS)] * 2


def test_the_tree_bears_on_the_sentiment(new_model, pack):
    model, batch = new_model(), {**pack(TEXTS), "labels": torch.tensor(LABELS)}
    assert not model(**batch).scores.allclose(model(**{**batch, "heads": batch["heads"].clamp(max=0)}).scores)


@pytest.mark.parametrize("settings", [{"num_beams": 0}, {"graph": "constituency"}, {"max_tokens": 129}])
def test_a_setting_that_cannot_work_is_named(new_model, settings):
    with pytest.raises(AspectraError, match=next(iter(settings))):
        new_model(**settings)


def test_a_backbone_with_no_decoder_is_refused(tiny_backbone):
    with pytest.raises(AspectraError, match="needs a BART backbone"):
        MoasteForTripletGeneration.from_backbone(str(tiny_backbone))
