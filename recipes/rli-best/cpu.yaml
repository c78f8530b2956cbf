# The second reading, cut down until two cores can train all four corpora in two hours.
extends: large.yaml
backbone: FacebookAI/roberta-base
marked_examples: 1
per_device_train_batch_size: 8
num_train_epochs: 5
output_dir: runs/rli-best/cpu
