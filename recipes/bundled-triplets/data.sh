#!/usr/bin/env bash
# Writes the recipe's own labels, and the texts that are held out, into runs/bundled-data.
set -euo pipefail
mkdir -p runs/bundled-data
for file in recipes/bundled-triplets/cited/*.tsv; do
  python recipes/bundled-triplets/cited.py "$file" "runs/bundled-data/$(basename "$file" .tsv).jsonl"
done
for file in recipes/bundled-triplets/written/*.txt; do
  python recipes/bundled-triplets/written.py "$file" "runs/bundled-data/$(basename "$file" .txt).jsonl"
done
python recipes/bundled-triplets/plain_clauses.py runs/bundled-data/plain.jsonl
python benchmarks/kinds.py --texts runs/bundled-data/kinds.txt
