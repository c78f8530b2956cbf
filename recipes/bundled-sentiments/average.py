"""Saves the mean of the weights of models that started from one encoder: python average.py OUTPUT MODEL..."""

import sys

from transformers import AutoTokenizer

from aspectra import GemnForAspectSentiment

output, *folders = sys.argv[1:]
models = [GemnForAspectSentiment.from_pretrained(folder) for folder in folders]
states = [model.state_dict() for model in models]
models[0].load_state_dict({name: sum(state[name] for state in states) / len(states) for name in states[0]})
models[0].save_pretrained(output, int8_weights=True)
AutoTokenizer.from_pretrained(folders[0]).save_pretrained(output)
