# As no-pretraining.yaml, but the classifier reads only the neighbours' sentiments beside the pair's own key.
extends: no-pretraining.yaml
interpolate_keys: false
output_dir: runs/rli-paper/labels-only
