# A new BERT-base learns from the soft labels of the model that rli-15res.yaml made, so run that first.
extends: ../rli-15res.yaml
output_dir: runs/rli-self-trained/15res
stages:
  taught:
    teacher: runs/rli-15res
    unlabelled_dataset: [unlabeled-yelp/restaurant, memd-absa/restaurant, mams/atsa, semeval/14res]
    unlabelled_sentences: 16000
    retriever_pretraining_dataset: null
    num_neighbors: 0
    dataset_repeats: 3
    per_device_train_batch_size: 96
    learning_rate: 1.0e-4
    num_train_epochs: 3
  joint: {model: taught, num_neighbors: 5, num_train_epochs: 4, learning_rate: 2.0e-5}
