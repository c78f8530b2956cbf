# RoBERTa-base in place of the paper's LSTM, on dependency trees.
architecture: gemn
backbone: FacebookAI/roberta-base
dataset: semeval/14res
per_device_train_batch_size: 32
save_strategy: "no"
load_best_model_at_end: false
output_dir: runs/gemn-roberta-14res
