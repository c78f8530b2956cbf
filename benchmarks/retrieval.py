"""What retrieval could add to trained RLI models, and what it does add, on a dev set.

python benchmarks/retrieval.py CORPUS CHECKPOINT...
"""

import sys
from collections import Counter

from aspectra import TripletExtractor
from aspectra.data_scripts import load_corpus
from aspectra.evaluation.matching import key_of, triplet_keys
from aspectra.schema import Example, Triplet


def vote(triplet: Triplet) -> str:
    """The sentiment with the most weight among the neighbours."""
    weights = Counter[str]()
    for neighbor in triplet["evidence"]:
        weights[neighbor["sentiment"]] += neighbor["weight"]  # type: ignore[assignment]
    return weights.most_common(1)[0][0]


def count(model: str, examples: list[Example]) -> Counter[str]:
    counts = Counter[str]()
    predicted = TripletExtractor.load(model).extract([example["text"] for example in examples], evidence=True)
    retrieved = Counter[tuple[str | None, str | None]]()
    for example, found in zip(examples, predicted, strict=True):
        gold = {key.pair: key.sentiment for key in triplet_keys(example["triplets"])}
        for triplet in found:
            retrieved.update((neighbor["aspect"], neighbor["opinion"]) for neighbor in triplet["evidence"])
            counts["predictions"] += 1
            counts["predictions that the neighbours' vote agrees with"] += vote(triplet) == triplet["sentiment"]
            if (sentiment := gold.get(key_of(triplet).pair)) not in (None, triplet["sentiment"]):
                counts["right pairs with the wrong sentiment"] += 1
                counts["right pairs with the wrong sentiment, where the vote is right"] += vote(triplet) == sentiment
    counts["neighbours"] = retrieved.total()
    counts["neighbours that are among the 20 most often retrieved"] = sum(n for _, n in retrieved.most_common(20))
    return counts


def main() -> None:
    corpus, *models = sys.argv[1:]
    examples = load_corpus(corpus)["validation"].to_list()
    total = Counter[str]()
    for model in models:
        total.update(count(model, examples))
    for name, number in sorted(total.items()):
        print(f"{number:>6}  {name}")


if __name__ == "__main__":
    main()
