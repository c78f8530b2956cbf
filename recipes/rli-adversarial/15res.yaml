extends: 14res.yaml
dataset: aste-v2/15res
output_dir: runs/rli-adversarial/15res
