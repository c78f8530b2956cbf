#!/usr/bin/env bash
# One convention's teacher labels its sentences into runs/distilled-labels. JOBS says how many files are labelled at once.
set -euo pipefail
mkdir -p runs/distilled-labels
basename -a runs/distilled-sentences/"$1"-*.jsonl | xargs -P "${JOBS:-1}" -I NAME bash -c "[ -f runs/distilled-labels/NAME ] ||
  aspectra label runs/distilled-sentences/NAME --soft --model runs/distilled-teacher-$1 --sentences 1000000 --max-words 60 \
  -o runs/distilled-labels/NAME"
