# The bundled classifier: that of 0.2.0, trained for an epoch on the labels of gold.py and one on those of breadth.py.
languages: [en]
dev_file: runs/bundled-sentiments-data/dev.jsonl
per_device_train_batch_size: 32
learning_rate: 1.0e-4
head_learning_rate: 3.0e-4
warmup_steps: 0.05
num_train_epochs: 1
int8_weights: true
output_dir: runs/bundled-sentiments
stages:
  gold:
    model: runs/5737e13-sentiments
    train_file: runs/bundled-sentiments-data/gold.jsonl
  breadth:
    model: gold
    train_file: runs/bundled-sentiments-data/breadth.jsonl
    starting_weight_share: 0.5  # Alone, this stage gains more in lists, but loses in other sentences.
