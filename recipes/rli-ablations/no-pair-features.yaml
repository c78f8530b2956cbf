extends: full.yaml
pair_features: false
output_dir: runs/rli-ablations/no-pair-features
