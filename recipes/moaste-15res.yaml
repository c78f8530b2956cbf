# MOASTE on D_b's 15res (the paper's Table 5).
architecture: moaste
backbone: facebook/bart-base
dataset: aste-v2/15res
per_device_train_batch_size: 32
learning_rate: 1.0e-4
head_learning_rate: 5.0e-4
num_train_epochs: 45  # About 1,000 steps. The last one is kept.
run_on_rate: 0
eval_strategy: steps
eval_steps: 0.2
save_strategy: "no"
load_best_model_at_end: false
do_predict: true
output_dir: runs/moaste-15res
