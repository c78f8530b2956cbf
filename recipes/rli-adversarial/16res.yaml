extends: 14res.yaml
dataset: aste-v2/16res
output_dir: runs/rli-adversarial/16res
