extends: rli-14res.yaml
dataset: aste-v2/16res
output_dir: runs/rli-16res
