import json
from pathlib import Path

import pytest

from aspectra import AspectraError
from aspectra.training.runs.recipes import Recipe
from aspectra.training.runs.seeds import save_results
from aspectra.training.runs.stages import run_recipe

STAGES = """
backbone: big
keep_layers: 2
dataset: a
num_train_epochs: 1
use_cpu: true
stages:
  first: {num_neighbors: 0, dataset: null}
  second: {teacher: first, num_train_epochs: 2}
  third: {model: second}
"""


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """`runs(*argv)` gives what each stage would be trained with. A stage's score is a tenth of its seed."""
    monkeypatch.chdir(tmp_path)
    Path("stages.yaml").write_text(STAGES)

    def start(*argv):
        def train(run, args, settings):
            started.append({**vars(args), **vars(run), **settings})
            folder = Path(args.output_dir)
            folder.mkdir(parents=True, exist_ok=True)
            save_results(folder, {"main_score": "f1", "scores": {"dev": {"f1": args.seed / 10}}, "seconds": 1})

        started = []
        run_recipe(Recipe.read([*argv, "--output_dir", "out"]), train)
        return started

    return start


def column(started, name):
    return [each.get(name) for each in started]


def test_stages_override_the_recipe_and_name_earlier_ones(runs):
    started = runs("stages.yaml")
    first, second = str(Path("out/stage-first")), str(Path("out/stage-second"))
    assert column(started, "output_dir") == [first, second, "out"]
    assert column(started, "dataset") == [None, ["a"], ["a"]]
    assert column(started, "num_train_epochs") == [1, 2, 1]
    assert column(started, "teacher") == [None, [first], None]
    assert column(started, "export") == [False, False, True]
    assert (started[2]["model"], started[2]["backbone"], started[2]["keep_layers"]) == (second, "", 0)


def test_flags_override_every_stage(runs):
    assert column(runs("stages.yaml", "--num_train_epochs", "7"), "num_train_epochs") == [7, 7, 7]


def test_a_second_start_skips_finished_stages_and_resumes_the_first_unfinished_one(runs):
    runs("stages.yaml")
    Path("out/results.json").unlink()
    Path("out/stage-second/results.json").unlink()
    assert column(runs("stages.yaml", "--resume_from_checkpoint", "c"), "resume_from_checkpoint") == ["c", None]
    assert len(runs("stages.yaml", "--overwrite")) == 3


def test_a_stage_that_had_other_flags_is_not_taken_as_finished(runs):
    runs("stages.yaml")
    Path("out/results.json").unlink()
    with pytest.raises(AspectraError, match="stage-first was trained with other flags"):
        runs("stages.yaml", "--learning_rate", "1")


def test_a_model_in_the_last_folder_stops_the_first_stage(runs):
    Path("out").mkdir()
    Path("out/model.safetensors").touch()
    with pytest.raises(AspectraError, match="holds a model"):
        runs("stages.yaml")
    assert not Path("out/stage-first").exists()


def test_a_seed_on_the_command_line_overrides_the_recipes_seeds(runs):
    Path("stages.yaml").write_text("seeds: [1, 2]" + STAGES)
    assert column(runs("stages.yaml", "--seed", "7"), "seed") == [7, 7, 7]


def test_seeds_give_the_mean_and_the_deviation(runs, capsys):
    assert column(runs("stages.yaml", "--seeds", "1", "2", "3", "3"), "seed") == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert "dev: f1 0.2000 ± 0.1000" in capsys.readouterr().err
    assert json.loads(Path("out/results.json").read_text())["deviations"]["dev"]["f1"] == pytest.approx(0.1)
    assert column(runs("stages.yaml", "--seeds", "1", "4"), "seed") == [4, 4, 4]


def test_a_recipe_extends_another_but_not_itself(runs):
    Path("more").mkdir()
    Path("more/b.yaml").write_text("extends: ../stages.yaml\ndataset: b")
    assert column(runs("more/b.yaml"), "dataset") == [None, ["b"], ["b"]]
    Path("stages.yaml").write_text("extends: more/b.yaml")
    with pytest.raises(AspectraError, match="extends itself"):
        runs("more/b.yaml")


def test_a_mistake_in_the_last_stage_stops_the_first(runs):
    Path("stages.yaml").write_text(STAGES + "  fourth: {learning_rat: 1}\n")
    with pytest.raises(AspectraError, match="learning_rat"):
        runs("stages.yaml")
    assert not Path("out").exists()


def test_a_stage_has_its_own_seed_and_several_earlier_teachers(runs):
    Path("stages.yaml").write_text("seed: 3\nstages: {a: {seed: 1}, b: {}, c: {teacher: [a, b, default]}}")
    started = runs("stages.yaml")
    assert column(started, "seed") == [1, 3, 3]
    assert started[2]["teacher"] == [str(Path("out/stage-a")), str(Path("out/stage-b")), "default"]


@pytest.mark.parametrize(("line", "key"), [("dataset: b", "dataset"), ("  first: {}", "first")])
def test_a_repeated_key_is_refused(runs, line, key):
    Path("stages.yaml").write_text(STAGES + line)
    with pytest.raises(AspectraError, match=f"`{key}` is given twice"):
        runs("stages.yaml")
