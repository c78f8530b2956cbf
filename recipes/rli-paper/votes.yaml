# As labels-only.yaml, with false pairs in the store, so that the neighbours also vote on whether a pair is a triplet.
extends: labels-only.yaml
false_pairs: 4
output_dir: runs/rli-paper/votes
