# The teacher of the papers' convention. MEMD's restaurants and laptops are left out, as they contradict aste-v2.
extends: ../bundled-triplets/data.yaml
backbone: FacebookAI/roberta-large
num_neighbors: 0
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
dataset_repeats: 4
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
mapped_dataset: [dmaste/beauty, dmaste/electronics, dmaste/fashion, dmaste/home, memd-absa/hotel]
casing_rate: 0.15
possessive_rate: 0.06
negations_and_contrasts: 1500
run_on_rate: 0.1
per_device_train_batch_size: 96
learning_rate: 3.5e-5
num_train_epochs: 4
export: false
output_dir: runs/distilled-teacher-explicit
