import hashlib
import json
import re
import sysconfig
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

import aspectra

MODELS = ["rli", "moaste", "gemn"]
FILES = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


@pytest.fixture(scope="module")
def hub(tmp_path_factory, run_with_hub, new_model_flags, quick_flags, private_labels, secret):
    """The server, after pusher.py has pushed each kind of model by each way, and loaded them back."""
    work = tmp_path_factory.mktemp(secret)
    runs = {name: [*flags, *quick_flags, "--export", str(name == "rli")] for name, flags in new_model_flags.items()}
    server = run_with_hub(work, Path(__file__).with_name("pusher.py"), work, private_labels, json.dumps(runs))
    server.work = work
    server.seen = json.loads((work / "seen.json").read_text())
    return server


@pytest.mark.parametrize("way", ["run", "model", "pipeline"])
@pytest.mark.parametrize("model", MODELS)
def test_a_pushed_model_loads_by_its_name_with_its_graph_and_card(hub, model, way):
    loaded, local = hub.seen[f"{model}-{way}"]
    assert loaded == local
    assert loaded[2] == ("onnx" if model == "rli" else "torch")
    files = hub.repos[f"user/{model}-{way}"]
    assert files.keys() == FILES | ({"model.onnx"} if model == "rli" else set())
    assert f'model="user/{model}-{way}"'.encode() in files["README.md"]
    assert b"| dev | " in files["README.md"]


@pytest.mark.parametrize("model", MODELS)
def test_the_trainer_pushes_its_latest_model(hub, model):
    assert len(set(hub.seen[f"{model}-trainer"])) == 1


def test_no_push_uploads_a_training_word_or_a_local_path(hub, secret, tmp_path_factory):
    assert secret in (hub.work / "rli" / "store_terms.json").read_text()
    paths = tmp_path_factory.getbasetemp(), Path(aspectra.__file__).parent, sysconfig.get_path("purelib")
    pushed = {f"user/{model}-{way}" for model in MODELS for way in ("run", "model", "pipeline", "trainer")}
    assert all(hub.repos[repo].keys() >= FILES for repo in pushed)
    for repo in hub.received.keys() - {"user/terms", "user/changed"}:
        for private in secret, *map(str, paths):
            assert not any(private.encode() in content for content in hub.received[repo]), (repo, private)


def test_the_terms_go_when_they_are_asked_for(hub, secret):
    assert any(secret.encode() in content for content in hub.received["user/terms"])
    assert [secret, "great"] in hub.seen["terms"]


def test_a_changed_model_goes_without_the_old_graph_terms_and_scores(hub):
    assert hub.repos["user/changed"].keys() == FILES
    assert b"## Scores" not in hub.repos["user/changed"]["README.md"]
    assert len(set(hub.seen["changed"])) == 1


def test_the_graph_and_terms_of_a_model_that_was_saved_over_stay_behind(hub):
    assert (hub.work / "over" / "model.onnx").is_file()
    assert hub.repos["user/over"].keys() == FILES
    assert "no store_terms.json of its own" in hub.seen["stale terms"]


def test_a_private_push_asks_for_a_private_repository(hub):
    asked = hub.created["user/rli-pipeline"]
    assert asked.get("private") or asked.get("visibility") == "private"


def test_a_refused_name_stops_the_run_before_it_trains(hub):
    assert hub.seen["refused"].startswith("Could not push to other/name")
    assert not (hub.work / "refused").exists()


def test_a_trainers_first_argument_never_publishes_elsewhere(hub):
    assert hub.messages["user/intended"] == ["final", "Upload the model"]
    assert hub.created["user/intended"]["visibility"] == "private"
    assert "may be a repository, or a commit message" in hub.seen["ambiguous"]
    assert "no option 'privat'" in hub.seen["unknown option"]
    assert not {"user/final", "user/other"} & hub.repos.keys()


def test_a_private_push_to_a_public_repository_uploads_nothing(hub):
    for way in "public", "public, by the trainer", "public, by a run":
        assert "user/rli-model exists and is public" in hub.seen[way]
    assert len(hub.messages["user/rli-model"]) == 1


def test_no_checkpoint_is_pushed_during_a_run(hub):
    assert hub.repos["user/on-the-way"] == {}


def test_the_cards_metadata_takes_single_names(hub):
    data = ModelCard(hub.repos["user/intended"]["README.md"].decode()).data
    assert (data.tags[-2:], data.language, data.license, data.datasets) == (
        ["rli", "absa"],
        ["en"],
        "mit",
        ["some/data"],
    )


def test_a_model_from_the_hub_can_be_pushed_again(hub):
    first, again = hub.repos["user/branches"], hub.repos["user/again"]
    assert first.keys() == again.keys()
    assert first["model.safetensors"] == again["model.safetensors"]
    assert again["README.md"] == first["README.md"].replace(b"user/branches", b"user/again")


def test_a_revision_can_be_pushed_to_and_loaded(hub):
    main, branch = (
        hashlib.sha256(hub.repos[name]["model.safetensors"]).hexdigest()
        for name in ("user/branches", "user/branches@v2")
    )
    assert main != branch
    assert hub.seen["revisions"] == {"main": main, **dict.fromkeys(("keyword", "name", "request", "pipeline"), branch)}
    assert hub.repos["user/branches@new"] == hub.repos["user/branches"]
    assert "with the revision 'v3'" in hub.seen["no revision"]


def test_the_client_sends_no_usage_report(hub):
    assert any("telemetry/off" in request for request in hub.asked)
    assert not [request for request in hub.asked if re.search("/api/telemetry|/api/agent|; agent/", request)]
