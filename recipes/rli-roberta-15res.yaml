extends: rli-roberta-14res.yaml
dataset: aste-v2/15res
output_dir: runs/rli-roberta-15res
