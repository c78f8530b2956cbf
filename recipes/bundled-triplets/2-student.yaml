# A small encoder learns from the teacher's labels, beside the gold ones. It has no store yet.
backbone: sentence-transformers/all-MiniLM-L6-v2
train_file: runs/bundled-triplets-teacher/labels.jsonl
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
dev_dataset: [aste-v2/14res, aste-v2/14lap]
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
possessive_rate: 0.06
head_size: 128
key_size: 128
num_neighbors: 0
learning_rate: 3.0e-4
per_device_train_batch_size: 32
num_train_epochs: 3
export: false
output_dir: runs/bundled-triplets-student
