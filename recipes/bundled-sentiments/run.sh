#!/usr/bin/env bash
# Makes the bundled classifier in runs/bundled-sentiments. Run it from the repository's root. Finished steps are skipped.
# Its arguments, such as --bf16, go to each training run.
set -euo pipefail
recipes=recipes/bundled-sentiments
runs=runs/bundled-sentiments

[ -f $runs-teacher/results.json ] || aspectra train $recipes/teacher.yaml "$@"
[ -f $runs-teacher/labels.jsonl ] || python $recipes/label.py $runs-teacher $runs-teacher/labels.jsonl
for name in student gold; do
  [ -f $runs-$name/results.json ] || aspectra train $recipes/$name.yaml "$@"
  [ -f $runs-$name-semeval/results.json ] ||
    aspectra train $recipes/semeval.yaml --model $runs-$name --output_dir $runs-$name-semeval "$@"
done
python $recipes/average.py $runs $runs-student-semeval $runs-gold-semeval
aspectra export $runs
