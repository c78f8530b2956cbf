# MOASTE on D_b's 15res, cut down for a CPU. The paper trains for 30 epochs.
architecture: moaste
backbone: facebook/bart-base
dataset: aste-v2/15res
per_device_train_batch_size: 8
learning_rate: 1.0e-4
head_learning_rate: 5.0e-4
num_train_epochs: 12
run_on_rate: 0
do_predict: true
output_dir: runs/moaste-short-15res
