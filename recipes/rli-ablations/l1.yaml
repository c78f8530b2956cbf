extends: full.yaml
num_neighbors: 1
output_dir: runs/rli-ablations/l1
