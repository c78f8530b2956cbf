# The paper's full model. Base labels Yelp sentences. A new model's retriever is pre-trained on those labels, and the
# model is then trained with retrieval from its first step.
extends: base.yaml
num_neighbors: 5
retriever_pretraining_dataset: unlabeled-yelp/restaurant
output_dir: runs/rli-paper/full
stages:
  base: {num_neighbors: 0, retriever_pretraining_dataset: null}
  joint: {teacher: base}
