# RLI on BERT-base. A model without retrieval labels Yelp sentences, the retriever is pre-trained on those, and then
# the whole is trained jointly.
backbone: google-bert/bert-base-uncased
dataset: aste-v2/14res
retriever_pretraining_dataset: unlabeled-yelp/restaurant
run_on_rate: 0
do_predict: true
output_dir: runs/rli-14res
stages:
  base: {num_neighbors: 0, retriever_pretraining_dataset: null, num_train_epochs: 10}
  joint: {model: base, num_neighbors: 5, num_train_epochs: 12, learning_rate: 4.0e-5, head_learning_rate: 5.0e-4}
