# A second reading of the likeliest pairs, between marker tokens.
extends: base.yaml
marked_pairs: 8
marked_examples: 1
output_dir: runs/rli-additions/markers
