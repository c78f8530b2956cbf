"""Gives a model of the papers' task a second convention and a topic head, to be trained: widen.py MODEL FOLDER"""

import sys

import torch
from transformers import AutoModel, AutoTokenizer

from aspectra import RliConfig, RliForTripletExtraction

WIDTH = 12

source, folder = sys.argv[1:]
old = AutoModel.from_pretrained(source)
kept = {name: getattr(old.config, name) for name in ("backbone_config", "head_size", "key_size", "head_dropout")}
config = RliConfig(
    **kept, convention="both", max_span_width=WIDTH, max_candidates=8, candidate_ratio=1.0, topic_size=384
)
model = RliForTripletExtraction(config)
weights = model.state_dict()
for name, tensor in old.state_dict().items():
    if ".store." in name:
        continue
    if ".width." in name:  # The new widths start as the widest old one.
        weights[name] = torch.cat([tensor, tensor[-1:].expand(WIDTH - len(tensor), -1)])
    else:  # An output layer starts the same for both conventions.
        weights[name] = tensor if tensor.shape == weights[name].shape else torch.cat([tensor, tensor])
weights["pair_encoder.unnamed.weight"][0] = 0
model.load_state_dict(weights)
model.save_pretrained(folder)
AutoTokenizer.from_pretrained(source).save_pretrained(folder)
