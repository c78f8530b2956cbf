#!/usr/bin/env bash
# Makes the bundled classifier in runs/bundled-sentiments, in about 45 minutes of one CPU core.
# Run it from the root of a clone, with ASPECTRA_DATA_DIR set. Finished steps are skipped.
set -euo pipefail
recipes=recipes/bundled-sentiments
runs=runs/bundled-sentiments

mkdir -p runs/5737e13-sentiments
git archive 5737e13:aspectra/checkpoints/sentiments | tar x -C runs/5737e13-sentiments
[ -f $runs-data/dev.jsonl ] || python $recipes/gold.py $runs-data
[ -f $runs-data/breadth.jsonl ] || { bash recipes/bundled-triplets/data.sh && python $recipes/breadth.py $runs-data; }
[ -f $runs/results.json ] || aspectra train $recipes/model.yaml "$@"
aspectra calibrate $runs --file $runs-data/dev.jsonl
