"""How often a model reads five hard kinds of sentence rightly.

    python benchmarks/kinds.py [--model default] [--split dev] [--show]
    python benchmarks/kinds.py --texts held-out.txt

The kinds are idioms, negation at a distance, lists with mixed sentiment, "used to be", and praise of a rival. Each has
30 dev and 40 test sentences from real reviews, model-labelled in `probes/kinds.tsv`. Their text is read from `rated-
reviews` and `unlabeled/dmaste-amazon` in `ASPECTRA_DATA_DIR`.

The table marks the spans on which a sentence turns. A point is on a span if its opinion or aspect overlaps it. A
`positive` or `negative` span needs a point with that sentiment on it, and none with the opposite. A `not positive`
span, such as a past state or a rival's merit, needs only that no positive point is on it. A sentence passes if all its
spans do.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from aspectra import TripletExtractor
from aspectra.data_scripts.corpora.cited_sentences import Row, read_cited_sentences
from aspectra.evaluation.matching import key_of
from aspectra.schema import Triplet
from aspectra.text.offsets import overlap

TABLE = Path(__file__).with_name("probes") / "kinds.tsv"


def span_passes(mark: Row, points: list[Triplet]) -> bool:
    span = int(mark["span_start"]), int(mark["span_end"])
    found = {point["sentiment"] for point in points if any(overlap(span, term) for term in key_of(point).pair)}
    if mark["sentiment"] == "not positive":
        return "positive" not in found
    return found - {"neutral"} == {mark["sentiment"]}


def show_failure(sentence: str, missed: list[Row], points: list[Triplet]) -> None:
    print(f"[{missed[0]['kind']}] {sentence}")
    for mark in missed:
        print(f"    expected {mark['sentiment']}: {sentence[int(mark['span_start']) : int(mark['span_end'])]}")
    for point in points:
        print(f"    found {point['sentiment']}: {point['aspect'] or '(no aspect)'} / {point['opinion']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="default")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--show", action="store_true", help="print each sentence that fails")
    parser.add_argument("--texts", type=Path, metavar="FILE", help="only write both splits' sentences, one a line")
    arguments = parser.parse_args()

    sentences = read_cited_sentences(TABLE)
    if arguments.texts:
        arguments.texts.write_text("".join(f"{sentence}\n" for sentence in sentences), encoding="utf-8")
        return

    chosen = [sentence for sentence, marks in sentences.items() if marks[0]["split"] == arguments.split]
    passes: dict[str, list[bool]] = defaultdict(list)
    for sentence, points in zip(chosen, TripletExtractor.load(arguments.model).extract(chosen), strict=True):
        missed = [mark for mark in sentences[sentence] if not span_passes(mark, points)]
        passes[sentences[sentence][0]["kind"]].append(not missed)
        if missed and arguments.show:
            show_failure(sentence, missed, points)

    passes["all"] = [passed for results in passes.values() for passed in results]
    print(f"| Kind | Passed ({arguments.split}) | Rate |\n|---|--:|--:|")
    for kind, results in passes.items():
        print(f"| {kind} | {sum(results)} of {len(results)} | {sum(results) / len(results):.0%} |")


if __name__ == "__main__":
    main()
