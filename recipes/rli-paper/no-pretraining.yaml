# The paper's "w/o pre-training".
extends: base.yaml
num_neighbors: 5
output_dir: runs/rli-paper/no-pretraining
