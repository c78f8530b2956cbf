#!/usr/bin/env bash
# Writes the recipe's own labels, and the texts that are held out, into runs/bundled-data.
set -euo pipefail
mkdir -p runs/bundled-data
python recipes/bundled-triplets/hard_sentences.py recipes/bundled-triplets/hard-sentences.tsv runs/bundled-data/hard.jsonl
python recipes/bundled-triplets/hard_sentences.py recipes/bundled-triplets/narration.tsv runs/bundled-data/narration.jsonl
python recipes/bundled-triplets/written.py runs/bundled-data/written.jsonl
python recipes/bundled-triplets/plain_clauses.py runs/bundled-data/plain.jsonl
python benchmarks/kinds.py --texts runs/bundled-data/kinds.txt
