extends: full.yaml
num_neighbors: 10
output_dir: runs/rli-ablations/l10
