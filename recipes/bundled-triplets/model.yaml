# The bundled model. It learns the complete convention and topics, and then gets back what the papers' task has lost.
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
      runs/bundled-data/written.jsonl, runs/bundled-data/written.jsonl, runs/bundled-data/written.jsonl,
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
