"""Rebuild a label file from a table of cited sentences and the reviews in `ASPECTRA_DATA_DIR`.

    python recipes/bundled-triplets/cited.py TABLE OUT.jsonl

The tables in cited/ cite real sentences, model-labelled under the complete convention. None is among those of
`benchmarks/kinds.py`.

- `hard.tsv`: idioms, negation at a distance, lists with mixed sentiment, "used to be", praise of a rival, and requests.
- `narration.tsv`: plain facts in which an earlier model found a point.
- `unsure-points.tsv`: the sentences of each domain with the most doubtful points for their length, by an earlier model.
- `unsure-sentences.tsv`: those whose surest point was doubtful.

The last two also favour requests, and points that go against the review's stars.
A table has a row for each point. A sentence without a point has one row, with no sentiment.
"""

import argparse
from pathlib import Path

from aspectra.data_scripts.corpora.cited_sentences import Row, read_cited_sentences
from aspectra.data_scripts.label_files import write_json_lines
from aspectra.data_scripts.labels import known_sentiment, labelled
from aspectra.schema import Example, Label


def point(sentence: str, row: Row) -> Label:
    aspect = (int(row["aspect_start"]), int(row["aspect_end"])) if row["aspect_start"] else None
    opinion = (int(row["opinion_start"]), int(row["opinion_end"]))
    label = labelled(sentence, aspect, opinion, known_sentiment(row["sentiment"]))
    label["request"] = row["request"] == "true"
    label["topic"] = row["topic"]
    return label


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("output", type=Path, metavar="OUT.jsonl")
    arguments = parser.parse_args()
    examples = [
        Example(text=sentence, triplets=[point(sentence, row) for row in rows if row["sentiment"]])
        for sentence, rows in read_cited_sentences(arguments.table).items()
    ]
    write_json_lines(arguments.output, examples)


if __name__ == "__main__":
    main()
