# A new BERT-base learns from the soft labels of the model that rli-14lap.yaml made, so run that first.
extends: ../rli-14lap.yaml
output_dir: runs/rli-self-trained/14lap
stages:
  taught:
    teacher: runs/rli-14lap
    unlabelled_dataset: [memd-absa/laptop, semeval/14lap]
    variations: 8000
    unlabelled_sentences: 16000
    retriever_pretraining_dataset: null
    num_neighbors: 0
    dataset_repeats: 3
    per_device_train_batch_size: 96
    learning_rate: 1.0e-4
    num_train_epochs: 3
  joint: {model: taught, num_neighbors: 5, num_train_epochs: 4, learning_rate: 2.0e-5}
