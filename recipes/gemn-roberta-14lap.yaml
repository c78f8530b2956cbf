# RoBERTa-base in place of the paper's LSTM, on dependency trees.
architecture: gemn
backbone: FacebookAI/roberta-base
dataset: semeval/14lap
learning_rate: 3.0e-5
num_train_epochs: 4
do_predict: true
output_dir: runs/gemn-roberta-14lap
