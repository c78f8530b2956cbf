# Retrieval from the first step, from a store of true triplets.
extends: base.yaml
num_neighbors: 5
output_dir: runs/rli-additions/retrieval
