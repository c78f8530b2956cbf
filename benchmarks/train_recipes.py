"""Trains recipes on several corpora with several seeds, and keeps each model's predictions for compare_recipes.py.

python benchmarks/train_recipes.py FOLDER RECIPE... [--corpora NAME...] [--seeds N...] [--jobs N] [TRAINING FLAGS]

The test sets are predicted but not scored. A run whose predictions are in FOLDER is not repeated, and one that
was stopped goes on from its last epoch. The models are kept in FOLDER/models.
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor, as_completed
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from aspectra.data_scripts import load_corpus
from aspectra.evaluation.matching import key_of
from aspectra.modeling.card import RESULTS_FILE

D_B = [f"aste-v2/{name}" for name in ("14res", "14lap", "15res", "16res")]
_LOWEST_SCORE = 0.1


class Run(NamedTuple):
    recipe: Path
    corpus: str
    seed: int

    def file(self, folder: Path, name: str) -> Path:
        """Where the predictions of the recipe or stage `name` are kept."""
        return folder / f"{name}.{self.corpus.replace('/', '-')}.{self.seed}.json"

    def recipe_for_corpus(self) -> Path:
        """A recipe that needs unlabelled text of the corpus's domain has a twin for laptops."""
        twin = self.recipe.with_stem(f"{self.recipe.stem}-laptops")
        return twin if self.corpus.endswith("lap") and twin.exists() else self.recipe


def predict(model: Path, corpus: str) -> dict[str, list[Any]]:
    """For each split and text, rows of the aspect's offsets, the opinion's offsets, the sentiment and the score."""
    from aspectra import TripletExtractor

    extractor, splits = TripletExtractor.load(model, backend="torch"), load_corpus(corpus)
    return {
        split: [
            [[*key_of(triplet), triplet["score"]] for triplet in triplets]
            for triplets in extractor.extract(splits[split]["text"], _LOWEST_SCORE)
        ]
        for split in ("validation", "test")
    }


def train(run: Run, folder: Path, flags: list[str]) -> None:
    """An earlier stage's predictions are kept too, under the stage's name."""
    if run.file(folder, run.recipe.stem).exists():
        return
    from aspectra.training.runs.run import run_training

    model = folder / "models" / run.file(folder, run.recipe.stem).stem
    if not (model / RESULTS_FILE).exists():
        own = ["--dataset", run.corpus, "--seed", str(run.seed), "--output_dir", str(model), "--do_predict", "false"]
        run_training([str(run.recipe_for_corpus()), *flags, *own, "--resume_from_checkpoint"])
    stages = {stage.name.removeprefix("stage-"): stage for stage in model.glob("stage-*")}
    for name, trained in (stages | {run.recipe.stem: model}).items():
        record = {"name": name, "corpus": run.corpus, "seed": run.seed, "flags": flags, **predict(trained, run.corpus)}
        run.file(folder, name).write_text(json.dumps(record, separators=(",", ":")))
        print(f"Finished {name} on {run.corpus}, seed {run.seed}.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("recipes", type=Path, nargs="+")
    parser.add_argument("--corpora", nargs="+", default=D_B)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--jobs", type=int, default=1, help="How many models to train at once.")
    args, flags = parser.parse_known_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    runs = [Run(recipe, corpus, seed) for seed, recipe, corpus in product(args.seeds, args.recipes, args.corpora)]
    failed = False
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as pool:
        started = {pool.submit(train, run, args.folder, flags): run for run in runs}
        for finished in as_completed(started):
            if error := finished.exception():
                failed = True
                print(f"{started[finished]} failed: {error!r}{error.__cause__}", file=sys.stderr, flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
