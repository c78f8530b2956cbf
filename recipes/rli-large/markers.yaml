# Reads the likeliest pairs a second time, between marker tokens.
extends: base.yaml
marked_pairs: 8
output_dir: runs/rli-large/markers
