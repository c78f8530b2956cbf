extends: rli-15res.yaml
dataset: aste-v1/15res
output_dir: runs/rli-v1-15res
