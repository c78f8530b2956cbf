# The student ends on the gold labels alone, now with retrieval from a store of those.
model: runs/bundled-triplets-student
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
dev_dataset: [aste-v2/14res, aste-v2/14lap]
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
possessive_rate: 0.06
num_neighbors: 5
num_train_epochs: 4
threshold: 0.55
int8_weights: true
output_dir: runs/bundled-triplets
