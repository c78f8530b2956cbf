extends: full.yaml
num_neighbors: 0
retriever_pretraining_dataset: null
output_dir: runs/rli-ablations/base-aug
stages:
  base: {num_train_epochs: 5}
  aug: {model: base, teacher: base, unlabelled_dataset: unlabeled-yelp/restaurant, num_train_epochs: 1}
  gold: {model: aug, num_train_epochs: 3, learning_rate: 2.0e-4, head_learning_rate: 1.0e-3}
