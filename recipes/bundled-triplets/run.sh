#!/usr/bin/env bash
# Makes the bundled model in runs/bundled-triplets. Run it from the repository's root. Finished steps are skipped.
set -euo pipefail
recipes=recipes/bundled-triplets
teacher=runs/bundled-triplets-teacher

[ -f $teacher/model.onnx ] || aspectra train $recipes/1-teacher.yaml
[ -f $teacher/labels.jsonl ] || aspectra label \
  unlabeled-yelp/{restaurant,hotel} unlabeled-amazon/{book,electronics,fashion,grocery,home,pet,toy} \
  memd-absa/{restaurant,laptop,hotel} \
  --model $teacher --sentences 45000 --keep-empty 0.25 --threshold 0.25 -o $teacher/labels.jsonl
[ -f runs/bundled-triplets-student/model.safetensors ] || aspectra train $recipes/2-student.yaml
aspectra train $recipes/3-final.yaml
