extends: full.yaml
retriever_pretraining_dataset: null
output_dir: runs/rli-ablations/no-pretraining
