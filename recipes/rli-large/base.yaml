# RoBERTa-large without retrieval. The only labels are the corpus's own. Add --dataset for another corpus.
backbone: FacebookAI/roberta-large
dataset: aste-v2/14res
num_neighbors: 0
run_on_rate: 0
num_train_epochs: 15
eval_strategy: "no"
save_strategy: "no"
export: false
output_dir: runs/rli-large/base
