"""Writes the sentences that the teachers label, into runs/distilled-sentences. None comes from a held-out text."""

import random
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import torch
import yaml
from transformers import AutoTokenizer

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA
from aspectra.data_scripts.label_files import read_labels, write_json_lines
from aspectra.data_scripts.overlap import sentence_keys
from aspectra.text.files import read_text
from aspectra.text.words import content_key
from aspectra.training.data.variations import lists, rare_words, variations
from aspectra.training.distillation.sentences import distinct_sentences
from aspectra.training.topic_targets import sentence_embedder

FOLDER, SHARD, LONGEST = Path("runs/distilled-sentences"), 125_000, 50
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
draw = random.Random(0)


def held_out() -> set[str]:
    data = yaml.safe_load(Path("recipes/bundled-triplets/data.yaml").read_text())
    splits = [(name, "test") for name in data["test_dataset"] + data["held_out_dataset"]]
    splits += [(name, "validation") for name in data["held_out_dataset"]]
    texts = [text for name, split in splits for text in load_corpus(name)[split].to_dict()["text"]]
    texts += [line for path in data["held_out_file"] for line in read_text(path).splitlines()]
    return {key for text in texts for key in sentence_keys(text)}


def usable(texts: Iterable[str]) -> list[str]:
    return [s for s in distinct_sentences(texts) if len(s.split()) <= LONGEST and content_key(s) not in HELD_OUT]


def sentences(*prefixes: str) -> list[str]:
    names = [name for name, corpus in CORPORA.items() if name.startswith(prefixes) and "train" in corpus.files]
    return usable(text for name in names for text in load_corpus(name)["train"].to_dict()["text"])


def some(items: list[str], count: int) -> list[str]:
    return draw.sample(items, min(count, len(items)))


def similar_words() -> dict[str, list[str]]:
    words = sorted(word for word in AutoTokenizer.from_pretrained(EMBEDDER).get_vocab() if word.isalpha() and word[3:])
    vectors = sentence_embedder(EMBEDDER, torch.device("cuda" if torch.cuda.is_available() else "cpu"))(words).float()
    nearest = torch.cat([(part @ vectors.T).topk(7).indices[:, 1:] for part in vectors.split(2000)]).tolist()
    return {word: [words[i] for i in near] for word, near in zip(words, nearest, strict=True)}


def write(convention: str, texts: list[str]) -> None:
    draw.shuffle(texts)
    count = -(-len(texts) // SHARD)
    for i in range(count):
        write_json_lines(FOLDER / f"{convention}-{i}.jsonl", ({"text": text} for text in texts[i::count]))
    print(f"{len(texts):,} sentences for the {convention} convention.")


HELD_OUT = held_out()
FOLDER.mkdir(parents=True, exist_ok=True)
services, products = sentences("rated-reviews/", "review-points/seen"), sentences("unlabeled-amazon/", "dmaste/")
restaurants = sentences("unlabeled-yelp/", "memd-absa/restaurant", "memd-absa/hotel", "mams/", "semeval/14res")
restaurants += sentences("semeval/15res", "semeval/16res")
laptops = sentences("memd-absa/laptop", "semeval/14lap")
hard = usable(example["text"] for example in read_labels("runs/bundled-data/hard.jsonl"))

# The papers' two domains have few sentences, so most of theirs are variations.
made_up = [*islice(variations(restaurants, 1), 40_000), *islice(variations(laptops, 2), 50_000)]
made_up += islice(lists(services + restaurants + laptops, 3), 8_000)
write("explicit", restaurants + laptops + some(products, 60_000) + some(services, 40_000) + made_up)

real = services + some(products, 240_000) + some(restaurants, 20_000) + laptops
made_up = [*islice(variations(services, 4), 90_000), *islice(variations(hard, 5), 15_000)]
made_up += islice(lists(services + products + restaurants, 6), 50_000)
made_up += islice(rare_words(real, similar_words(), 7), 110_000)
write("complete", real + made_up)
