import itertools
import os
import shutil
import string

import pytest
from hypothesis import settings

os.environ["HF_HUB_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ASPECTS = ["food", "staff", "wine list", "screen", "room"]
OPINIONS = {"great": "positive", "lovely": "positive", "awful": "negative", "not good": "negative", "okay": "neutral"}


def _labelled(text, *triplets):
    labels = []
    for aspect, opinion, sentiment in triplets:
        a, o = text.index(aspect), text.index(opinion)
        offsets = {
            "aspect_start": a,
            "aspect_end": a + len(aspect),
            "opinion_start": o,
            "opinion_end": o + len(opinion),
        }
        labels.append({"aspect": aspect, "opinion": opinion, "sentiment": sentiment, **offsets})
    return {"text": text, "triplets": labels}


@pytest.fixture(scope="session")
def labelled():
    """`labelled(text, (aspect, opinion, sentiment), ...)` gives an example, with the first mention of each term."""
    return _labelled


@pytest.fixture(scope="session")
def toy_examples():
    """Sentences regular enough for a tiny model to learn in seconds."""
    return [
        _labelled(pattern.format(aspect=aspect, opinion=opinion), (aspect, opinion, OPINIONS[opinion]))
        for pattern, aspect, opinion in itertools.product(
            ["The {aspect} was {opinion}.", "{opinion} {aspect}!", "We think the {aspect} is very {opinion}."],
            ASPECTS,
            OPINIONS,
        )
    ]


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """The folder of a small random BERT with its tokenizer."""
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    words = " ".join([*ASPECTS, *OPINIONS, "the was we think is very"]).split()
    pieces = [prefix + character for character in string.ascii_lowercase for prefix in ("", "##")]
    vocabulary = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *pieces, *string.punctuation])
    folder = tmp_path_factory.mktemp("backbone")
    BertTokenizer(vocab={token: i for i, token in enumerate(vocabulary)}).save_pretrained(folder)
    set_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=128, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def toy_flags(tmp_path_factory, tiny_backbone, toy_examples):
    """The flags of a quick run on the toy sentences, but for its output folder."""
    import json

    folder = tmp_path_factory.mktemp("labels")
    for name, examples in ("train", [e for i, e in enumerate(toy_examples) if i % 7]), ("dev", toy_examples[::7]):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(example) + "\n" for example in examples))
    files = ["--train_file", folder / "train.jsonl", "--dev_file", folder / "dev.jsonl", "--backbone", tiny_backbone]
    sizes = "--head_size 128 --key_size 128 --per_device_train_batch_size 4 --num_train_epochs 14 --learning_rate 1e-3"
    return [*map(str, files), *sizes.split(), "--use_cpu"]


@pytest.fixture(scope="session")
def toy_checkpoint(tmp_path_factory, toy_flags):
    """A trained and exported checkpoint. Tests that change it take `toy_copy`."""
    from aspectra.training.runs.run import run_training

    folder = tmp_path_factory.mktemp("toy") / "model"
    run_training([*toy_flags, "--output_dir", str(folder)])
    return folder


@pytest.fixture
def toy_copy(toy_checkpoint, tmp_path):
    return shutil.copytree(toy_checkpoint, tmp_path / "copy")
