extends: full.yaml
interpolate_labels: false
output_dir: runs/rli-ablations/no-sentiment
