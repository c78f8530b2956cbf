# The bundled model. It learns the complete convention and topics in four stages, each with more labels. The second and
# the last also give back what the papers' task has lost. The batch sizes are for one process.
extends: data.yaml
model_labelled_dataset: review-points/seen
topic_embedder: sentence-transformers/all-MiniLM-L6-v2
# Only these are in the store, so its terms come from published corpora alone.
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
most_stored_sentences: 400
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
dev_dataset: [review-points/unseen, aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
negations_and_contrasts: 500
fit_threshold: false
load_best_model_at_end: false
save_strategy: epoch
int8_weights: true
context_weight: 1.0
output_dir: runs/bundled-triplets
stages:
  points:
    model: runs/bundled-start
    model_labelled_file: [runs/bundled-data/hard.jsonl, runs/bundled-data/hard.jsonl]
    short_texts: 6000
    run_on_rate: 0.08
    per_device_train_batch_size: 48
    learning_rate: 3.0e-4
    head_learning_rate: 1.0e-3
    warmup_steps: 0.05
    num_train_epochs: 5
  both:
    model: points
    model_labelled_file: [
      runs/bundled-data/hard.jsonl, runs/bundled-data/hard.jsonl,
      runs/bundled-data/hard-kinds.jsonl, runs/bundled-data/hard-kinds.jsonl, runs/bundled-data/hard-kinds.jsonl,
      runs/bundled-data/narration.jsonl, runs/bundled-data/narration.jsonl, runs/bundled-data/narration.jsonl,
      runs/bundled-data/plain.jsonl, runs/bundled-data/plain.jsonl,
    ]
    soft_label_file: runs/bundled-explicit
    dataset_repeats: 2
    short_texts: 16000
    run_on_rate: 0.05
    per_device_train_batch_size: 64
    learning_rate: 2.0e-4
    head_learning_rate: 5.0e-4
    warmup_steps: 0.03
    num_train_epochs: 1
  unsure:
    model: both
    model_labelled_file: [
      runs/bundled-data/unsure-points.jsonl, runs/bundled-data/unsure-points.jsonl,
      runs/bundled-data/hard.jsonl, runs/bundled-data/narration.jsonl, runs/bundled-data/plain.jsonl,
    ]
    short_texts: 8000
    run_on_rate: 0.05
    per_device_train_batch_size: 64
    learning_rate: 3.0e-4
    head_learning_rate: 7.0e-4
    lr_scheduler_type: constant_with_warmup
    warmup_steps: 0.03
    num_train_epochs: 1
  all:
    model: unsure
    model_labelled_file: [
      runs/bundled-data/unsure-points.jsonl, runs/bundled-data/unsure-sentences.jsonl, runs/bundled-data/hard.jsonl,
      runs/bundled-data/businesses.jsonl, runs/bundled-data/businesses.jsonl,
      runs/bundled-data/phrases.jsonl, runs/bundled-data/phrases.jsonl,
      runs/bundled-data/hard-kinds.jsonl, runs/bundled-data/hard-kinds.jsonl,
      runs/bundled-data/narration.jsonl, runs/bundled-data/narration.jsonl,
      runs/bundled-data/plain.jsonl, runs/bundled-data/plain.jsonl,
    ]
    soft_label_file: runs/bundled-explicit
    dataset_repeats: 2
    short_texts: 20000
    topic_name_count: 2000
    run_on_rate: 0.05
    per_device_train_batch_size: 96
    learning_rate: 3.0e-4
    head_learning_rate: 7.0e-4
    warmup_steps: 0.01
    num_train_epochs: 2.5
