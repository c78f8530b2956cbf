# What the second reading is compared with: the same encoder and schedule without it.
extends: large.yaml
marked_pairs: 0
output_dir: runs/rli-best/base
