import json

import pytest
from huggingface_hub import ModelCard

from aspectra import AspectraError
from aspectra.training import AspectraTrainer, AspectraTrainingArguments
from aspectra.training.arguments import parse_arguments
from aspectra.training.languages import languages_after_training
from aspectra.training.runs.run import run_training

ENGLISH = "The room was dirty and nobody at the desk would help us."
GERMAN = "Das Zimmer war schmutzig und niemand wollte uns helfen."


@pytest.mark.parametrize(
    ("before", "english", "german", "after"),
    [(["en"], 19, 1, ["en"]), (["en"], 10, 10, ["en", "de"]), (["en"], 1, 19, ["de"]), ([], 0, 20, [])],
)
def test_the_languages_follow_the_training_texts(before, english, german, after):
    assert languages_after_training(before, [ENGLISH] * english + [GERMAN] * german) == after


def test_a_runs_languages_reach_the_config_the_card_and_a_fine_tune(
    new_model_flags, quick_flags, toy_examples, labelled, tmp_path
):
    flags = [*new_model_flags["rli"], *quick_flags, "--max_steps", "1", "--languages", "en", "no"]
    run_training([*flags, "--output_dir", str(tmp_path)])
    assert json.loads((tmp_path / "config.json").read_text())["languages"] == ["en", "no"]
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.language == ["en", "no"]
    assert "It reads English, Norwegian." in card.text

    def fine_tuned(examples, **options):
        args = AspectraTrainingArguments(tmp_path / "next", use_cpu=True)
        return AspectraTrainer(tmp_path, args, examples, **options).model.config.languages

    german = [labelled(f"{GERMAN[:-1]} ({n}).", ("Zimmer", "schmutzig", "negative")) for n in range(10)]
    assert (fine_tuned(toy_examples), fine_tuned(german), fine_tuned(german, languages=[])) == (
        ["en", "no"],
        ["de"],
        [],
    )
    with pytest.raises(AspectraError, match="ISO 639 codes"):
        fine_tuned(german, languages=["German"])


@pytest.mark.parametrize(("written", "read"), [("[en, no]", ["en", "no"]), ("de", ["de"]), ("[]", [])])
def test_a_recipe_sets_a_list(tmp_path, written, read):
    (tmp_path / "run.yaml").write_text(f"languages: {written}\nexport: no\noutput_dir: out\nuse_cpu: yes")
    run, _, settings = parse_arguments([str(tmp_path / "run.yaml")])
    assert (settings, run.export) == ({"languages": read}, False)
