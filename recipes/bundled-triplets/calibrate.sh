#!/usr/bin/env bash
# Fits the scores and the threshold of each of a model's two conventions, on dev sets: calibrate.sh FOLDER
set -euo pipefail
aspectra calibrate "$1" --dataset=aste-v2/{14res,14lap,15res,16res}
# At this threshold the precision and the recall of complaints are about equal, and F1 is within 0.1 of its best.
aspectra calibrate "$1" --dataset review-points/unseen --threshold 0.45 \
  --description "480 model-labelled reviews of four kinds of business that it was not trained on"
