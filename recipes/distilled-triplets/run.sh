#!/usr/bin/env bash
# A model of the bundled one's size, distilled from RoBERTa-large teachers on 950,000 sentences. It needs a GPU.
# It has had only short trials on a CPU. Run it from the repository's root; flags such as --bf16 true go to training.
set -euo pipefail
recipes=recipes/distilled-triplets

bash recipes/bundled-triplets/data.sh
[ -d runs/distilled-sentences ] || python $recipes/sentences.py
for convention in complete explicit; do
  [ -f runs/distilled-teacher-$convention/results.json ] || aspectra train $recipes/teacher-$convention.yaml "$@"
  bash $recipes/label.sh $convention
done
[ -f runs/distilled-triplets/results.json ] || aspectra train $recipes/student.yaml "$@"
bash recipes/bundled-triplets/calibrate.sh runs/distilled-triplets
