# As gold.yaml, but the first stage also learns from the labels of the teacher.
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
export: false
output_dir: runs/bundled-sentiments-student
stages:
  # More domains bring more opinion words.
  wide:
    dataset: [semeval/14res, semeval/14lap, mams/atsa, memd-absa/laptop, memd-absa/hotel, dmaste/electronics,
      dmaste/home, dmaste/fashion]
    train_file: runs/bundled-sentiments-teacher/labels.jsonl
    per_device_train_batch_size: 192
    learning_rate: 3.0e-4
    num_train_epochs: 5
    eval_strategy: "no"
  # Only these corpora also label the aspects of which nothing is said, as neutral.
  final:
    model: wide
    dataset: [semeval/14res, semeval/14lap, mams/atsa]
    per_device_train_batch_size: 64
    learning_rate: 5.0e-5
    head_learning_rate: 2.0e-4
    num_train_epochs: 3
