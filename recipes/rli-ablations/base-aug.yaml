extends: full.yaml
num_neighbors: 0
retriever_pretraining_dataset: null
output_dir: runs/rli-ablations/base-aug
stages:
  base: {num_train_epochs: 5}
  aug:
    teacher: base
    unlabelled_dataset: unlabeled-yelp/restaurant
    per_device_train_batch_size: 64
    num_train_epochs: 2
  gold: {model: aug, num_train_epochs: 10, learning_rate: 2.0e-4, head_learning_rate: 1.0e-3}
