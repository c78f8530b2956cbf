import pytest
from tokenizers import ByteLevelBPETokenizer
from transformers import BartConfig, BartModel, BartTokenizer, set_seed

from aspectra import AspectraError
from aspectra.text.parsing import parser_for

WORDS = "The the We think is very was and but food staff wine list screen room great lovely awful not good okay"


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """The folder of a small random BART with its tokenizer."""
    folder = tmp_path_factory.mktemp("bart")
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator([" " + WORDS], min_frequency=1, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    BartTokenizer(*bpe.save_model(str(tmp_path_factory.mktemp("bpe")))).save_pretrained(folder)
    set_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    config = BartConfig(vocab_size=384, d_model=48, max_position_embeddings=256, init_std=0.1, **halves)
    BartModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def parser():
    try:
        return parser_for({"graph": "dependency"})
    except AspectraError as error:
        pytest.skip(str(error))
