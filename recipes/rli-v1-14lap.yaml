extends: rli-14lap.yaml
dataset: aste-v1/14lap
output_dir: runs/rli-v1-14lap
