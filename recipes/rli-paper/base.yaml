# The paper's Base in the paper's setting: no retrieval, pairs of two spans and nothing else, α = 5 and dropout 0.5.
# docs/rli.md lists what still differs. Add --dataset for another corpus.
backbone: google-bert/bert-base-uncased
dataset: aste-v2/14res
num_neighbors: 0
pair_features: false
extraction_loss_weight: 5
head_dropout: 0
hidden_dropout: 0.5
key_size: 768
max_candidates: 64
min_span_score: 0
freeze_word_embeddings: false
weight_decay: 0
run_on_rate: 0
per_device_train_batch_size: 8
num_train_epochs: 15
eval_strategy: "no"
export: false
output_dir: runs/rli-paper/base
