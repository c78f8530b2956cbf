"""The bundled model, through the pipeline, on the kinds of input that users have.

How a text is read is tested on a stub, in tests/inference/test_reading.py.
"""

import copy
import itertools
import subprocess
import sys

import datasets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from aspectra import AspectraError
from aspectra.inference.checkpoint import BUNDLED_TRIPLET_MODEL
from aspectra.text.limits import MAX_TEXT_LENGTH

TASK = "aspect-triplet-extraction"
PHRASES = st.sampled_from(["The food is great", "rude staff", " wasn't ", ". ", "\n", "<br>", "&amp;", " ", "\udc80"])
ANY_TEXT = st.lists(st.text(max_size=6) | PHRASES, max_size=12).map("".join)


@pytest.fixture(scope="module", params=["onnx", "torch"])
def extract(request):
    return pipeline(TASK, backend=request.param, device="cpu")


def terms(triplets):
    return [(triplet["aspect"], triplet["opinion"], triplet["sentiment"]) for triplet in triplets]


def assert_offsets(text, triplets):
    for triplet, term in itertools.product(triplets, ("aspect", "opinion")):
        start, end = triplet[f"{term}_start"], triplet[f"{term}_end"]
        assert triplet[term] == (None if start is end is None else text[start:end]) != ""


def assert_same(extract, results, expected):
    # PyTorch pads its batches, which moves a score by a rounding error. The graph's scores are equal.
    tolerance = 2e-4 if extract.extractor.backend.name == "torch" else 0
    near = [[{**t, "score": pytest.approx(t["score"], abs=tolerance, rel=0)} for t in found] for found in expected]
    assert results == near


def test_empty_input(extract):
    assert [terms(found) for found in extract(["", "   ", "Good tea.\n\n\n", "..."])] == [
        [],
        [],
        [("tea", "Good", "positive")],
        [],
    ]
    assert extract([]) == extract("") == []


@pytest.mark.parametrize("item", [None, 3.5, b"Good tea.", {"text": "Good tea."}])
def test_what_is_not_text_is_named(extract, item):
    with pytest.raises(TypeError) as alone:
        extract(item)
    with pytest.raises(TypeError, match="Item 1") as in_a_list:
        extract(["Good tea.", item])
    assert repr(item) in str(alone.value)
    assert repr(item) in str(in_a_list.value)


def test_a_whole_table_is_refused_rather_than_its_column_names_read(extract):
    table = datasets.Dataset.from_dict({"text": ["Good tea."]})
    for inputs in table, table.to_pandas():
        with pytest.raises(TypeError, match=r"^The input is a whole \w+\. Give its column"):
            extract(inputs)


def test_a_text_past_the_limit_is_refused(extract):
    with pytest.raises(AspectraError, match="2,000,000"):
        extract("a" * (MAX_TEXT_LENGTH + 1))


@pytest.mark.parametrize(
    "options", [{"threshold": 50}, {"threshold": float("nan")}, {"batch_size": 0}, {"treshold": 1}]
)
def test_a_bad_option_is_refused(extract, options):
    with pytest.raises((AspectraError, TypeError)):
        extract("Good tea.", **options)


def test_columns_give_lists_and_a_generator_is_read_lazily(extract):
    texts = ["Good tea.", "Rude staff."]
    table = datasets.Dataset.from_dict({"text": texts})
    for column in table["text"], table.to_pandas()["text"], tuple(texts), np.array(texts):
        assert extract(column) == extract(texts)
    assert list(itertools.islice(extract(itertools.cycle(texts)), 2)) == extract(texts)


def test_a_pytorch_dataset_is_read_up_to_its_length(extract):
    texts = ["Good tea.", "Rude staff."]
    rows = {i: {"text": text} for i, text in enumerate(texts)}  # Past its end it raises KeyError, as pandas does.
    assert extract(KeyDataset(rows, "text"), batch_size=8) == extract(texts)


def test_each_result_belongs_to_its_input(extract):
    things = ["food", "wine", "staff", "screen", "keyboard", "battery life", "menu", "decor", "music", "price"]
    verdicts = ["great", "awful", "not good", "fine, I guess", "really very slow"]
    texts = [f"{'So, ' * n}the {thing} is {verdict}." for n in range(6) for thing in things for verdict in verdicts]
    texts += ["Good tea."] * 20 + ["The fan is loud and " * 60, "Bad tea."]
    given_texts = copy.deepcopy(texts)
    assert_same(extract, extract(texts), [extract(text) for text in texts])
    assert texts == given_texts


@given(ANY_TEXT)
def test_offsets_slice_their_terms_in_any_text(extract, text):
    assert_offsets(text, extract(text, threshold=0))


@given(st.lists(ANY_TEXT, max_size=6), st.none() | st.integers(1, 4))
def test_batching_changes_no_triplet(extract, texts, batch_size):
    assert_same(extract, extract(texts, batch_size=batch_size), [extract(text) for text in texts])


def test_a_higher_threshold_keeps_the_better_triplets(extract):
    text = "Great food, okay wine, and the music was sort of there."
    triplets = extract(text, threshold=0.05)
    middle = sorted(triplet["score"] for triplet in triplets)[1]
    assert extract(text, threshold=middle) == [t for t in triplets if t["score"] >= middle] != triplets


def test_options_given_to_the_pipeline_are_defaults_for_its_calls():
    extract = pipeline(TASK, threshold=1.0, batch_size=2)
    assert extract("The music was okay.") == []
    assert extract("The music was okay.", threshold=0.1) != []


def test_evidence_shows_like_triplets_with_their_weights(extract):
    [triplet] = extract("The waiter was rude.", evidence=True)
    evidence = triplet.pop("evidence")
    assert [triplet] == extract("The waiter was rude.")
    assert len(evidence) == 5
    assert sum(neighbor["weight"] for neighbor in evidence) == pytest.approx(1, abs=1e-3)
    assert {neighbor["sentiment"] for neighbor in evidence} == {"negative"}
    assert all(neighbor["aspect"] and neighbor["opinion"] for neighbor in evidence)


def test_a_saved_pipeline_has_no_terms_code_or_paths_and_loads_alike(tmp_path):
    extract = pipeline(TASK, backend="torch")
    extract.save_pretrained(tmp_path)
    files = {path.name for path in tmp_path.iterdir()}
    assert files == {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    assert not any(str(BUNDLED_TRIPLET_MODEL).encode() in (tmp_path / name).read_bytes() for name in files)
    again = pipeline(TASK, model=tmp_path)
    assert again("Good tea.") == extract("Good tea.")
    assert again("Good tea.", evidence=True)[0]["evidence"][0]["aspect"] is None


NO_NETWORK = """
import os, sys
del os.environ["HF_HUB_OFFLINE"]
def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)
sys.addaudithook(forbid)
"""


def run(code):
    done = subprocess.run([sys.executable, "-c", NO_NETWORK + code], capture_output=True, text=True)
    return done.returncode, done.stdout.strip(), done.stderr


@pytest.mark.parametrize(
    "imports",
    [
        "import aspectra; from transformers import pipeline",
        "from transformers import pipeline; import aspectra",
        "import aspectra.modeling.rli.spans; from transformers import pipeline",
    ],
)
def test_the_default_model_needs_no_network_and_warns_of_nothing(imports):
    assert run(f"{imports}; print(pipeline({TASK!r})('Good tea.')[0]['aspect'])") == (0, "tea", "")


def test_the_extractor_starts_without_pytorch_or_transformers():
    code = "import aspectra; next(aspectra.TripletExtractor.load(device='cpu').extract(['Good tea.']))\n"
    assert run(code + "print({'torch', 'transformers'} & set(sys.modules))") == (0, "set()", "")


def test_the_bundled_model_is_under_25_mb():
    assert sum(path.stat().st_size for path in BUNDLED_TRIPLET_MODEL.iterdir()) < 25e6
