# The bundled model of the aspect-triplet-extraction task.
backbone: sentence-transformers/all-MiniLM-L6-v2
dataset: [aste-v2/14res, aste-v2/14lap, aste-v2/15res, aste-v2/16res]
dev_dataset: [aste-v2/14res, aste-v2/14lap]
opinion_free_dataset: [asote-v2/14res, asote-v2/14lap]
head_size: 128
key_size: 128
int8_weights: true
output_dir: runs/bundled-triplets
