extends: full.yaml
train_retriever: false
retriever_pretraining_dataset: null
output_dir: runs/rli-ablations/no-joint
