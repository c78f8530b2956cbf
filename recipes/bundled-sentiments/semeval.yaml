# A last epoch for --model, without MAMS. Nearly half of its labels are neutral, and a model that ends on them takes
# too much of an ordinary review's praise for neutral.
dataset: [semeval/14res, semeval/14lap]
dev_dataset: [semeval/14res, semeval/14lap, mams/atsa]
test_dataset: [semeval/15res, semeval/16res, memd-absa/laptop, memd-absa/hotel, dmaste/electronics, dmaste/home,
  dmaste/fashion]
per_device_train_batch_size: 32
learning_rate: 5.0e-5
num_train_epochs: 1
eval_strategy: "no"
save_strategy: "no"
load_best_model_at_end: false
int8_weights: true
