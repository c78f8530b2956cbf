#!/usr/bin/env bash
# One convention's teacher labels its sentences into runs/bundled-labels. JOBS says how many files are labelled at once.
set -euo pipefail
mkdir -p runs/bundled-labels
basename -a runs/bundled-sentences/"$1"-*.jsonl | xargs -P "${JOBS:-1}" -I NAME bash -c "[ -f runs/bundled-labels/NAME ] ||
  aspectra label runs/bundled-sentences/NAME --soft --model runs/bundled-teacher-$1 --sentences 1000000 --max-words 60 \
  -o runs/bundled-labels/NAME"
