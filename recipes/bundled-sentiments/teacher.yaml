# The teacher, which classifies aspects in unlabelled sentences for distill.sh's student to learn from.
architecture: gemn
backbone: FacebookAI/roberta-large
graph: chain
train_file: runs/bundled-sentiments-data/gold.jsonl
dev_file: runs/bundled-sentiments-data/dev.jsonl
per_device_train_batch_size: 80
learning_rate: 2.5e-5
head_learning_rate: 3.0e-4
num_train_epochs: 2
save_strategy: "no"
export: false
output_dir: runs/bundled-sentiments-teacher
