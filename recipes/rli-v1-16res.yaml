extends: rli-16res.yaml
dataset: aste-v1/16res
output_dir: runs/rli-v1-16res
