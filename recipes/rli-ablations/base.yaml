extends: full.yaml
num_neighbors: 0
retriever_pretraining_dataset: null
output_dir: runs/rli-ablations/base
