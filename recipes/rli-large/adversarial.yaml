# Markers and adversarial training.
extends: markers.yaml
adversarial_distance: 0.5
num_train_epochs: 12
output_dir: runs/rli-large/adversarial
