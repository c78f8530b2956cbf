# RoBERTa-base in place of the paper's LSTM, on dependency trees. On a GPU, add --bf16.
architecture: gemn
backbone: FacebookAI/roberta-base
dataset: semeval/14res
per_device_train_batch_size: 32
learning_rate: 2.0e-5
num_train_epochs: 10
do_predict: true
save_strategy: "no"
load_best_model_at_end: false
output_dir: runs/gemn-roberta-14res
