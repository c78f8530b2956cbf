# The stages of rli-14res.yaml, with adversarial training. That doubles a step's time, so the second stage is shorter.
extends: ../rli-14res.yaml
adversarial_distance: 0.5
output_dir: runs/rli-adversarial/14res
stages:
  base: {num_neighbors: 0, retriever_pretraining_dataset: null, num_train_epochs: 10}
  joint:
    model: base
    num_neighbors: 5
    unlabelled_sentences: 3000
    num_train_epochs: 8
    learning_rate: 4.0e-5
    head_learning_rate: 5.0e-4
