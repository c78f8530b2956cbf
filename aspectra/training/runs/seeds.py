"""A run's scores in its folder, and their mean and deviation over several seeds."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from aspectra.modeling.card import RESULTS_FILE

# The scores of each scored set: "dev", and with --do_predict each corpus's test set, under the corpus's name.
Scores = Mapping[str, Mapping[str, float]]


def save_results(folder: Path, results: Mapping[str, Any]) -> None:
    (folder / RESULTS_FILE).write_text(json.dumps(results, indent=1) + "\n")


def summarize(seeds: Sequence[int], folder: Path) -> list[str]:
    """Save each score's mean and sample deviation over the seeds. Returns a line for each set's main score."""
    runs = [json.loads((seed_folder(folder, seed) / RESULTS_FILE).read_bytes()) for seed in seeds]
    main = runs[0]["main_score"]

    def over_seeds(statistic: Callable[[list[float]], float]) -> Scores:
        return {
            name: {score: statistic([run["scores"][name][score] for run in runs]) for score in scores}
            for name, scores in runs[0]["scores"].items()
        }

    means, deviations = over_seeds(mean), over_seeds(stdev if len(runs) > 1 else lambda _: 0.0)
    seconds = mean(run["seconds"] for run in runs)
    summary = {"seeds": list(seeds), "main_score": main, "scores": means, "deviations": deviations, "seconds": seconds}
    save_results(folder, summary)
    return [
        f"{name}: {main} {means[name][main]:.4f} ± {deviations[name][main]:.4f} ({len(runs)} seeds)" for name in means
    ]


def is_summary(folder: Path) -> bool:
    """Whether the folder's results are those of `summarize`, which a later start may write again."""
    return (folder / RESULTS_FILE).is_file() and b'"deviations"' in (folder / RESULTS_FILE).read_bytes()


def seed_folder(folder: Path, seed: int) -> Path:
    return folder / f"seed-{seed}"
