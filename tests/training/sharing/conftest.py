import json

import pytest

SECRET = "zanzibarqux"  # A word that only the training labels hold.


@pytest.fixture(scope="session")
def secret():
    return SECRET


@pytest.fixture(scope="session")
def private_labels(tmp_path_factory, toy_examples, labelled):
    """A label file with the secret in its name, its texts and its terms."""
    planted = [labelled(f"The {SECRET} {n} was great.", (SECRET, "great", "positive")) for n in "abc"]
    path = tmp_path_factory.mktemp("private") / f"{SECRET}.jsonl"
    path.write_text("".join(json.dumps(example) + "\n" for example in [*toy_examples[::3], *planted]))
    return path


@pytest.fixture(scope="session")
def small_bart(tmp_path_factory, tiny_backbone):
    from transformers import AutoTokenizer, BartConfig, BartModel, set_seed

    folder, tokenizer = tmp_path_factory.mktemp("bart"), AutoTokenizer.from_pretrained(tiny_backbone)
    tokenizer.save_pretrained(folder)
    half = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in half.items()}
    ids = {"pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3, "decoder_start_token_id": 3}
    set_seed(0)
    BartModel(BartConfig(vocab_size=len(tokenizer), d_model=32, **sizes, **ids)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session", params=["rli", "moaste", "gemn"])
def architecture(request):
    return request.param


@pytest.fixture(scope="session")
def quick_flags(private_labels):
    flags = "--num_train_epochs 2 --per_device_train_batch_size 4 --export false --use_cpu --disable_tqdm true"
    return ["--train_file", str(private_labels), *flags.split()]


@pytest.fixture(scope="session")
def new_model_flags(tiny_backbone, small_bart):
    """The flags of a tiny new model of each kind. None needs a parser."""
    flags = {
        "rli": (tiny_backbone, "--head_size 16 --key_size 16"),
        "moaste": (small_bart, "--graph none --head_size 16"),
        "gemn": (tiny_backbone, "--graph chain --memory_size 16"),
    }
    return {name: ["--architecture", name, "--backbone", str(b), *more.split()] for name, (b, more) in flags.items()}


@pytest.fixture(scope="session")
def trained(architecture, new_model_flags, quick_flags, tmp_path_factory):
    """A checkpoint of each kind, after a few steps."""
    from aspectra.training.run import run_training

    folder = tmp_path_factory.mktemp("private") / f"{SECRET}-model"
    run_training([*new_model_flags[architecture], *quick_flags, "--output_dir", str(folder)])
    return folder
