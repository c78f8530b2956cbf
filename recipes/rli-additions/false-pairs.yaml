# The store also holds pairs that are no triplet, so that neighbours can speak against a pair.
extends: retrieval.yaml
false_pairs: 4
output_dir: runs/rli-additions/false-pairs
