#!/usr/bin/env bash
# Fits the scores and the threshold of each of a model's two conventions, on dev sets: calibrate.sh FOLDER
set -euo pipefail
aspectra calibrate "$1" --dataset=aste-v2/{14res,14lap,15res,16res}
# The threshold of the best F1 finds a point in too many plain facts. This one keeps those that are likelier right.
aspectra calibrate "$1" --dataset review-points/unseen --threshold 0.5 \
  --description "480 model-labelled reviews of four kinds of business that it was not trained on"
