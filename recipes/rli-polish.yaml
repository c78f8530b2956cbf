# RLI on Polish hotel reviews, with a multilingual encoder that is small enough for a CPU. It needs no parser.
backbone: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
dataset: polish-aste/hotels
per_device_train_batch_size: 8
threshold: 0.25
do_predict: true
output_dir: runs/rli-polish
