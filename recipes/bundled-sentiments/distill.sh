#!/usr/bin/env bash
# Distils a classifier of the bundled one's size from RoBERTa-large. It needs a GPU, and has never run on one.
# Run it from the repository's root. Its arguments, such as --bf16, go to each training run. Finished steps are skipped.
set -euo pipefail
recipes=recipes/bundled-sentiments
runs=runs/bundled-sentiments
data=$runs-data

[ -f $data/dev.jsonl ] || python $recipes/gold.py $data
[ -f $runs-teacher/results.json ] || aspectra train $recipes/teacher.yaml "$@"
[ -f $data/mentions.jsonl ] || python $recipes/mentions.py $data/mentions.jsonl
[ -f $data/labels.jsonl ] || python $recipes/label.py $runs-teacher $data/mentions.jsonl $data/labels.jsonl
[ -f $data/replay.jsonl ] || python $recipes/mix.py $data
[ -f $runs-student/results.json ] || aspectra train $recipes/student.yaml "$@"
[ -f $runs-distilled/results.json ] || aspectra train $recipes/final.yaml "$@"
aspectra export $runs-distilled
aspectra calibrate $runs-distilled --file $data/dev.jsonl
