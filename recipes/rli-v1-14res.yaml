extends: rli-14res.yaml
dataset: aste-v1/14res
output_dir: runs/rli-v1-14res
