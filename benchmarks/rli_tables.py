"""Reruns a table of the RLI paper, and prints it beside the paper's figures. Finished runs are not repeated.

python benchmarks/rli_tables.py TABLE [--jobs N] [TRAINING FLAGS]
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from aspectra.training.runs.recipes import Recipe
from aspectra.training.runs.seeds import RESULTS_FILE

_SETS = ("14res", "14lap", "15res", "16res")
_TABLE_2, _TABLE_1 = (74.34, 60.96, 65.41, 72.34), (74.98, 61.97, 65.71, 73.33)

# Each table's recipes, with the paper's test F1 on BERT-base where it has one.
TABLES: dict[str, dict[str, float | None]] = {
    "bert": {f"rli-{name}": f1 for name, f1 in zip(_SETS, _TABLE_2, strict=True)},
    "bert-adversarial": {f"rli-adversarial/{name}": f1 for name, f1 in zip(_SETS, _TABLE_2, strict=True)},
    "bert-self-trained": {f"rli-self-trained/{name}": f1 for name, f1 in zip(_SETS, _TABLE_2, strict=True)},
    "bert-v1": {f"rli-v1-{name}": f1 for name, f1 in zip(_SETS, _TABLE_1, strict=True)},
    "roberta": {f"rli-roberta-{name}": f1 for name, f1 in zip(_SETS, _TABLE_2, strict=True)},
    "ablations": {
        "rli-ablations/full": 65.41,
        "rli-ablations/no-pretraining": 64.48,
        "rli-ablations/no-sentiment": 65.04,
        "rli-ablations/no-joint": 63.99,
        **{f"rli-ablations/{name}": None for name in ("base", "base-aug", "l1", "l10")},
    },
}


def results_of(name: str, flags: list[str]) -> dict:
    recipe = f"recipes/{name}.yaml"
    path = Path(Recipe.read([recipe]).common["output_dir"], RESULTS_FILE)
    if not path.exists() or {"--overwrite", "--seeds"} & set(flags):
        subprocess.run([sys.executable, "train.py", recipe, *flags], check=True, stdout=sys.stderr)
    return json.loads(path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--jobs", type=int, default=1, help="How many recipes to run at once.")
    args, flags = parser.parse_known_args()
    table = TABLES[args.table]
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(lambda name: results_of(name, flags), table))

    print("| Recipe | Dev F1 | Test F1 | The paper's test F1 |\n|---|--:|--:|--:|")
    figures = [[100 * scores["triplet_f1"] for scores in result["scores"].values()] for result in results]
    for (name, paper), result, means in zip(table.items(), results, figures, strict=True):
        spreads = [f" ± {100 * each['triplet_f1']:.1f}" for each in result.get("deviations", {}).values()] or ["", ""]
        cells = (f"{figure:.1f}{spread}" for figure, spread in zip(means, spreads, strict=True))
        print(f"| {name} | {' | '.join(cells)} | {paper or ''} |")
    if args.table != "ablations":
        dev, test = map(mean, zip(*figures, strict=True))
        print(f"| Mean | {dev:.1f} | {test:.1f} | {mean(filter(None, table.values())):.2f} |")


if __name__ == "__main__":
    main()
