# The stages of rli-15res.yaml, shorter and on a small encoder. The other ablations change one thing.
backbone: sentence-transformers/all-MiniLM-L6-v2
dataset: aste-v2/15res
retriever_pretraining_dataset: unlabeled-yelp/restaurant
unlabelled_sentences: 1500
num_neighbors: 5
run_on_rate: 0
seeds: [1, 2, 3]
do_predict: true
export: false
output_dir: runs/rli-ablations/full
stages:
  base: {num_neighbors: 0, retriever_pretraining_dataset: null, num_train_epochs: 5}
  joint: {model: base, num_train_epochs: 3, learning_rate: 2.0e-4, head_learning_rate: 1.0e-3}
