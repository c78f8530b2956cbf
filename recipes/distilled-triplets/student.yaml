# A cut-down MiniLM learns both conventions from the teachers' soft labels and their training labels.
extends: ../bundled-triplets/data.yaml
backbone: sentence-transformers/all-MiniLM-L6-v2
keep_layers: 4
keep_feed_forward: 768
convention: both
max_span_width: 12
max_candidates: 10
candidate_ratio: 1.0
head_size: 128
key_size: 128
head_dropout: 0.0
topic_size: 384
topic_embedder: sentence-transformers/all-MiniLM-L6-v2
topic_name_count: 2000
context_weight: 1.0
short_texts: 60000
# Only these are in the store, so its terms come from published corpora alone.
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
dataset_repeats: 4
most_stored_sentences: 800
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
model_labelled_dataset: review-points/seen
model_labelled_file: [
  runs/bundled-data/hard.jsonl, runs/bundled-data/hard.jsonl, runs/bundled-data/hard-kinds.jsonl,
  runs/bundled-data/narration.jsonl, runs/bundled-data/plain.jsonl, runs/bundled-data/phrases.jsonl,
  runs/bundled-data/unsure-points.jsonl, runs/bundled-data/unsure-sentences.jsonl, runs/bundled-data/businesses.jsonl,
]
soft_label_file: runs/distilled-labels
dev_dataset: [review-points/unseen, aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
negations_and_contrasts: 3000
run_on_rate: 0.08
freeze_word_embeddings: false
per_device_train_batch_size: 1024
learning_rate: 1.0e-3
head_learning_rate: 2.0e-3
warmup_steps: 0.05
num_train_epochs: 8
int8_weights: true
output_dir: runs/distilled-triplets
