#!/usr/bin/env bash
# The teachers label sentences into runs/bundled-labels. JOBS says how many files are labelled at once.
set -euo pipefail
mkdir -p runs/bundled-labels
restaurants="unlabeled-yelp/restaurant memd-absa/restaurant mams/atsa semeval/14res semeval/15res semeval/16res"
laptops="memd-absa/laptop semeval/14lap"
{
  # These two domains have few sentences, so they are repeated, each time with other variations.
  for n in 1 2 3; do echo "restaurants-$n $restaurants --variations 25000 --seed $n"; done
  for n in 1 2; do echo "laptops-$n $laptops --variations 20000 --seed $n"; done
  echo others unlabeled-yelp/hotel memd-absa/hotel dmaste/{beauty,electronics,fashion,home}
  for domain in book electronics fashion grocery home pet toy; do echo "$domain unlabeled-amazon/$domain"; done
} | xargs -P "${JOBS:-1}" -L 1 bash -c '[ -f runs/bundled-labels/$0.jsonl ] || aspectra label "$@" --soft \
  --model=runs/bundled-teacher/seed-{1,2,3} --sentences 32000 --max-words 40 -o runs/bundled-labels/$0.jsonl'
