# The teacher, which classifies aspects in unlabelled sentences for the bundled classifier to learn from.
architecture: gemn
backbone: FacebookAI/roberta-base
graph: chain
dataset: [semeval/14res, semeval/14lap, mams/atsa, semeval/16res]
dev_dataset: [semeval/14res, semeval/14lap, mams/atsa]
test_dataset: [semeval/14lap, semeval/14res, mams/atsa, semeval/15res]
per_device_train_batch_size: 32
learning_rate: 4.0e-5
num_train_epochs: 5
save_strategy: "no"
load_best_model_at_end: false
export: false
output_dir: runs/bundled-sentiments-teacher
