extends: rli-roberta-14res.yaml
dataset: aste-v2/16res
output_dir: runs/rli-roberta-16res
