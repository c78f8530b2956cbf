#!/usr/bin/env bash
# Makes the bundled classifier in runs/bundled-sentiments. Run it from the repository's root. Finished steps are skipped.
# Its arguments, such as --bf16, go to each training run. docs/bundled-classifier.md explains the steps.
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
[ -f $runs/results.json ] || aspectra train $recipes/final.yaml "$@"
aspectra export $runs
aspectra calibrate $runs --file $data/dev.jsonl
