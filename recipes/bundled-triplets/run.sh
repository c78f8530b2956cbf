#!/usr/bin/env bash
# Makes the bundled model in runs/bundled-triplets, in about four hours of one CPU core. Finished steps are skipped.
# Run it from the root of a clone, with ASPECTRA_DATA_DIR set.
set -euo pipefail
recipes=recipes/bundled-triplets

# The bundled models of 0.1.0 and 0.2.0. The second is the start, and together they teach the papers' task.
for commit in 1e1fc2c 5737e13; do
  mkdir -p runs/$commit
  git archive $commit:aspectra/checkpoints/triplets | tar x -C runs/$commit
done
[ -d runs/bundled-start ] || python $recipes/widen.py runs/5737e13 runs/bundled-start

label() {
  local file=runs/bundled-explicit/$1.jsonl
  shift
  [ -f "$file" ] || aspectra label "$@" --soft --model=runs/{1e1fc2c,5737e13} --max-words 35 -o "$file"
}
mkdir -p runs/bundled-explicit
label laptops memd-absa/laptop semeval/14lap --sentences 6000 --variations 3500
label restaurants unlabeled-yelp/restaurant memd-absa/restaurant mams/atsa semeval/{14,15,16}res \
  --sentences 11000 --variations 1000
label others dmaste/{beauty,electronics,fashion,home} memd-absa/hotel --sentences 4000

bash $recipes/data.sh
[ -f runs/bundled-triplets/results.json ] || aspectra train $recipes/model.yaml "$@"
bash $recipes/calibrate.sh runs/bundled-triplets
python benchmarks/leaks.py $recipes/model.yaml --store runs/bundled-triplets
