# RLI on a small encoder, with default settings. Add --num_neighbors 0 for the same model without retrieval.
backbone: sentence-transformers/all-MiniLM-L6-v2
dataset: aste-v2/15res
output_dir: runs/rli-minilm-15res
