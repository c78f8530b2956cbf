# MiniLM on gold labels alone. It reads the chain of words, so that it needs no parser.
architecture: gemn
backbone: sentence-transformers/all-MiniLM-L6-v2
graph: chain
dev_dataset: [semeval/14res, semeval/14lap, mams/atsa]
# No sentence of these test sets is trained on, in either stage.
test_dataset: [semeval/14lap, semeval/14res, mams/atsa, semeval/15res, semeval/16res, memd-absa/laptop, memd-absa/hotel,
  dmaste/electronics, dmaste/home, dmaste/fashion]
per_device_train_batch_size: 32
learning_rate: 2.0e-4
head_learning_rate: 1.0e-3
save_strategy: "no"
load_best_model_at_end: false
int8_weights: true
output_dir: runs/bundled-sentiments-gold
stages:
  # More domains bring more opinion words.
  wide:
    dataset: [semeval/14res, semeval/14lap, mams/atsa, memd-absa/laptop, memd-absa/hotel, dmaste/electronics,
      dmaste/home, dmaste/fashion]
    num_train_epochs: 1
    eval_strategy: "no"
  # Only these corpora also label the aspects of which nothing is said, as neutral.
  final:
    model: wide
    dataset: [semeval/14res, semeval/14lap, mams/atsa]
    num_train_epochs: 3
