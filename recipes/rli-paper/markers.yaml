# Beyond the paper: Base, with a second reading of the likeliest pairs between marker tokens.
extends: base.yaml
marked_pairs: 8
output_dir: runs/rli-paper/markers
