# Beyond the paper: the store also holds pairs that are no triplet, so that neighbours can speak against a pair.
extends: no-pretraining.yaml
false_pairs: 4
output_dir: runs/rli-paper/false-pairs
