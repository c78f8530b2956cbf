# Three teachers. Each learns from all the corpora, and ends on those that do not contradict D_b in its domains.
extends: data.yaml
backbone: FacebookAI/roberta-base
num_neighbors: 0
dataset_repeats: 3
casing_rate: 0.15
negations_and_contrasts: 1500
run_on_rate: 0.1
per_device_train_batch_size: 96
seeds: [1, 2, 3]
export: false
output_dir: runs/bundled-teacher
stages:
  all:
    mapped_dataset: [
      dmaste/beauty, dmaste/electronics, dmaste/fashion, dmaste/home, memd-absa/hotel, memd-absa/restaurant,
      memd-absa/laptop,
    ]
    learning_rate: 8.0e-5
    num_train_epochs: 3
  close:
    model: all
    mapped_dataset: [dmaste/beauty, dmaste/electronics, dmaste/fashion, dmaste/home, memd-absa/hotel]
    learning_rate: 4.0e-5
    num_train_epochs: 2
