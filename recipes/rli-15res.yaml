extends: rli-14res.yaml
dataset: aste-v2/15res
output_dir: runs/rli-15res
