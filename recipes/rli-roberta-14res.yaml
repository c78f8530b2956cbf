# RLI on RoBERTa-base, with self-training. The only gold labels are the corpus's own.
backbone: FacebookAI/roberta-base
dataset: aste-v2/14res
unlabelled_dataset: [unlabeled-yelp/restaurant, memd-absa/restaurant, mams/atsa, semeval/14res]
run_on_rate: 0
do_predict: true
output_dir: runs/rli-roberta-14res
stages:
  first: {num_neighbors: 0, unlabelled_dataset: null, num_train_epochs: 15, learning_rate: 4.0e-5}
  second:
    teacher: first
    unlabelled_sentences: 16000
    num_neighbors: 0
    dataset_repeats: 3
    per_device_train_batch_size: 96
    learning_rate: 8.0e-5
    num_train_epochs: 3
  joint: {model: second, num_neighbors: 5, unlabelled_dataset: null, num_train_epochs: 6, learning_rate: 2.0e-5}
