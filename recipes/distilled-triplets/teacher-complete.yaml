# The teacher of the complete convention, and of topics.
extends: ../bundled-triplets/data.yaml
backbone: FacebookAI/roberta-large
convention: complete
max_span_width: 12
max_candidates: 12
candidate_ratio: 1.0
num_neighbors: 0
head_dropout: 0.1
topic_size: 384
topic_embedder: sentence-transformers/all-MiniLM-L6-v2
topic_name_count: 2000
model_labelled_dataset: review-points/seen
model_labelled_file: [
  runs/bundled-data/hard.jsonl, runs/bundled-data/hard.jsonl, runs/bundled-data/hard-kinds.jsonl,
  runs/bundled-data/narration.jsonl, runs/bundled-data/plain.jsonl, runs/bundled-data/phrases.jsonl,
  runs/bundled-data/unsure-points.jsonl, runs/bundled-data/unsure-sentences.jsonl, runs/bundled-data/businesses.jsonl,
]
dev_dataset: [review-points/unseen, review-points/seen]
casing_rate: 0.12
run_on_rate: 0.05
per_device_train_batch_size: 96
learning_rate: 3.5e-5
head_learning_rate: 1.0e-3
num_train_epochs: 3
export: false
output_dir: runs/distilled-teacher-complete
