# The bundled classifier's encoder on the gold labels alone. Add --graph dependency to see what the tree adds.
architecture: gemn
backbone: sentence-transformers/all-MiniLM-L6-v2
graph: chain
dataset: [semeval/14res, semeval/14lap, mams/atsa, semeval/16res]
dev_dataset: [semeval/14res, semeval/14lap, mams/atsa]
test_dataset: [semeval/14lap, semeval/14res, mams/atsa, semeval/15res]
per_device_train_batch_size: 64
learning_rate: 2.0e-4
num_train_epochs: 6
save_strategy: "no"
load_best_model_at_end: false
output_dir: runs/gemn-minilm-pooled
