# In distill.sh, MiniLM learns the teacher's probabilities. It reads the chain of words, so that it needs no parser.
architecture: gemn
backbone: sentence-transformers/all-MiniLM-L6-v2
graph: chain
languages: [en]
soft_label_file: [runs/bundled-sentiments-data/labels.jsonl, runs/bundled-sentiments-data/lists.jsonl]
dev_file: runs/bundled-sentiments-data/dev.jsonl
freeze_word_embeddings: false
per_device_train_batch_size: 512
learning_rate: 4.0e-4
head_learning_rate: 1.0e-3
warmup_steps: 0.05
num_train_epochs: 6
save_strategy: "no"
export: false
output_dir: runs/bundled-sentiments-student
