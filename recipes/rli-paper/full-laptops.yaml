extends: full.yaml
dataset: aste-v2/14lap
retriever_pretraining_dataset: unlabeled-amazon/electronics
output_dir: runs/rli-paper/full-laptops
