# The teacher, which labels sentences for the bundled model to learn from.
backbone: FacebookAI/roberta-base
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
dev_dataset: [aste-v2/14res, aste-v2/14lap]
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
num_neighbors: 0
run_on_rate: 0
num_train_epochs: 4
output_dir: runs/bundled-triplets-teacher
