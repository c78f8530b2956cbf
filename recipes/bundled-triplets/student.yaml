# The bundled model: a cut-down MiniLM learns from the teachers' soft labels, and then from the gold ones as well.
extends: data.yaml
backbone: sentence-transformers/all-MiniLM-L6-v2
keep_layers: 4
keep_feed_forward: 768
head_size: 128
key_size: 128
max_candidates: 8
head_dropout: 0.05
soft_label_file: runs/bundled-labels
freeze_word_embeddings: false
negations_and_contrasts: 6000
int8_weights: true
output_dir: runs/bundled-triplets
stages:
  soft:
    num_neighbors: 0
    dataset_repeats: 4
    per_device_train_batch_size: 768
    learning_rate: 1.0e-3
    head_learning_rate: 2.0e-3
    num_train_epochs: 6
  gold:
    model: soft
    num_neighbors: 5
    most_soft_labels: 24000
    negations_and_contrasts: 1500
    dataset_repeats: 3
    per_device_train_batch_size: 256
    learning_rate: 1.0e-4
    head_learning_rate: 3.0e-4
    num_train_epochs: 2
  # D_b never labels the laptop itself, and the teachers follow it. MEMD does.
  products:
    model: gold
    mapped_dataset: memd-absa/laptop
    soft_label_file: [
      runs/bundled-labels/restaurants-1.jsonl, runs/bundled-labels/others.jsonl, runs/bundled-labels/electronics.jsonl,
      runs/bundled-labels/book.jsonl, runs/bundled-labels/toy.jsonl,
    ]
    most_soft_labels: 7000
    negations_and_contrasts: 400
    freeze_word_embeddings: true
    per_device_train_batch_size: 64
    learning_rate: 6.0e-5
    head_learning_rate: 2.0e-4
    num_train_epochs: 1
