# A short last stage on the labels that the teacher learned from, after which the weights are rounded to int8.
model: runs/bundled-sentiments-student
languages: [en]
train_file: runs/bundled-sentiments-data/gold.jsonl
soft_label_file: [runs/bundled-sentiments-data/replay.jsonl]
dev_file: runs/bundled-sentiments-data/dev.jsonl
per_device_train_batch_size: 192
learning_rate: 3.0e-5
head_learning_rate: 1.0e-4
num_train_epochs: 1
save_strategy: "no"
int8_weights: true
export: false
output_dir: runs/bundled-sentiments-distilled
