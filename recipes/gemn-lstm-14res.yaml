# The paper's model (§4.3) on dependency trees, with 2 hops: its Table 3. An encoder's embeddings stand in for GloVe.
architecture: gemn
backbone: sentence-transformers/all-MiniLM-L6-v2
memory: lstm
head_dropout: 0.7
dataset: semeval/14res
per_device_train_batch_size: 32
weight_decay: 0
eval_strategy: "no"
do_predict: true
save_strategy: "no"
load_best_model_at_end: false
output_dir: runs/gemn-lstm-14res
