# What the additions to RLI are compared with: this project's defaults without retrieval, on a small encoder.
backbone: sentence-transformers/all-MiniLM-L6-v2
dataset: aste-v2/15res
num_neighbors: 0
run_on_rate: 0
per_device_train_batch_size: 8
num_train_epochs: 8
eval_strategy: "no"
export: false
output_dir: runs/rli-additions/base
