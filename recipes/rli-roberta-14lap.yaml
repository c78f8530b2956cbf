extends: rli-roberta-14res.yaml
dataset: aste-v2/14lap
unlabelled_dataset: [memd-absa/laptop, semeval/14lap]
variations: 8000
output_dir: runs/rli-roberta-14lap
