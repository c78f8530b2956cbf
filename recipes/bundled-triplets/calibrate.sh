#!/usr/bin/env bash
# Fits the scores and the threshold of each of a model's two conventions, on dev sets: calibrate.sh FOLDER
set -euo pipefail
aspectra calibrate "$1" --dataset=aste-v2/{14res,14lap,15res,16res}
aspectra calibrate "$1" --dataset review-points/unseen \
  --description "480 model-labelled reviews of four kinds of business that it was not trained on"
