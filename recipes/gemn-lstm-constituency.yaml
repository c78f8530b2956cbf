# The paper's Table 2: its model on constituency trees. Make trees.txt first, as docs/gemn.md says.
# For restaurants, add --dataset semeval/14res. For the other rows, add --hops N, or --hops 1 and a --mixing.
architecture: gemn
backbone: sentence-transformers/all-MiniLM-L6-v2
memory: lstm
graph: constituency
tree_file: trees.txt
head_dropout: 0.7
dataset: semeval/14lap
per_device_train_batch_size: 32
weight_decay: 0
eval_strategy: "no"
do_predict: true
save_strategy: "no"
load_best_model_at_end: false
output_dir: runs/gemn-lstm-constituency
