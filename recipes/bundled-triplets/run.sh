#!/usr/bin/env bash
# Makes the bundled model in runs/bundled-triplets. Run it from the repository's root. Finished steps are skipped.
# Flags, such as --bf16 true, go to both training runs.
set -euo pipefail
recipes=recipes/bundled-triplets

aspectra train $recipes/teacher.yaml "$@"
bash $recipes/label.sh
[ -f runs/bundled-triplets/results.json ] || aspectra distill $recipes/student.yaml "$@"
aspectra calibrate runs/bundled-triplets --dataset=aste-v2/{14res,14lap,15res,16res}
python benchmarks/leaks.py $recipes/{teacher,student}.yaml --store runs/bundled-triplets
