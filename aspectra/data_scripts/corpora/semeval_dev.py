"""A dev set for SemEval-2014's sentiments, which were published without one."""

from aspectra.data_scripts.corpora.loading import load_corpus
from aspectra.data_scripts.overlap import remove_overlap
from aspectra.schema import Example


def semeval_dev(name: str) -> list[Example]:
    """A fifth of the training sentences of "14lap" or "14res".

    ASTE-V2 holds those that have an opinion, and its dev set is a fifth of them. Every fifth of the others is added, so
    that plain mentions have their usual share.
    """
    sentences, triplets = load_corpus(f"semeval/{name}")["train"].to_list(), load_corpus(f"aste-v2/{name}")
    not_in_dev = remove_overlap(sentences, triplets["validation"]["text"])
    others = remove_overlap(not_in_dev, triplets["train"]["text"])
    training = {example["text"] for example in not_in_dev} - {example["text"] for example in others[::5]}
    return [example for example in sentences if example["text"] not in training]
