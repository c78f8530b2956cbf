# For accuracy at any cost in speed: RoBERTa-large reads the likeliest pairs a second time, between marker tokens.
# The only labels are the corpus's own. Add --dataset for another corpus.
backbone: FacebookAI/roberta-large
dataset: aste-v2/14res
num_neighbors: 0
marked_pairs: 8
run_on_rate: 0
num_train_epochs: 15
eval_strategy: "no"
export: false
output_dir: runs/rli-best/large
