"""Model-labelled sentences: a trained model's triplets in unlabelled reviews, for another model to learn from."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from aspectra.data_scripts import load_corpus
from aspectra.data_scripts.corpora.catalog import CORPORA, Corpus, find_corpus
from aspectra.data_scripts.overlap import overlap_remover
from aspectra.errors import AspectraError
from aspectra.text.sentences import split_sentences
from aspectra.text.words import content_key, lower_words
from aspectra.training.data.variations import variations

_KNOWN_WORD = 5  # A word with fewer uses than this is mostly a typing error or a name.


def distinct_sentences(texts: Iterable[str]) -> list[str]:
    sentences = (text[start:end] for text in texts for start, end in split_sentences(text))
    return list({key: sentence for sentence in sentences if (key := content_key(sentence))}.values())


def sample_sentences(
    corpora: Sequence[str], count: int, max_words: int, seed: int, made_up: int = 0, own: Iterable[str] = ()
) -> list[str]:
    """Up to `count` sentences of the corpora's training sets and of one's `own` texts, and `made_up` variations.

    Where a corpus is named, none is in a dev or test set of any public corpus.
    """
    for name in corpora:
        if "train" not in find_corpus(name).files:
            raise AspectraError(f"{name} has only dev and test texts, and those are never labelled for training.")
    evaluated = (load_corpus(name) for name, corpus in CORPORA.items() if corpora and _is_public_benchmark(corpus))
    splits = (corpus[name] for corpus in evaluated for name in corpus if name != "train")
    unseen = overlap_remover(text for split in splits for text in split["text"])

    def usable(texts: Iterable[str]) -> list[str]:
        kept = unseen({"text": sentence, "triplets": []} for sentence in distinct_sentences(texts))
        return [example["text"] for example in kept]

    texts = chain(own, *(load_corpus(name)["train"]["text"] for name in corpora))
    real = widest_vocabulary(usable(texts), count, max_words, seed)
    return usable([*real, *islice(variations(real, seed), made_up)]) if made_up else real


def _is_public_benchmark(corpus: Corpus) -> bool:
    return corpus.is_published and "test" in corpus.files


def widest_vocabulary(sentences: Sequence[str], count: int, max_words: int, seed: int) -> list[str]:
    """`count` sentences of at most `max_words` words, in which each word is met about equally often.

    A small model's weak spot is the opinion word that it has never seen, and a random sample holds few of those.
    """
    shuffled = random.Random(seed).sample(sentences, len(sentences))
    words = {sentence: found for sentence in shuffled if len(found := lower_words(sentence)) <= max_words}
    if count >= len(words):
        return list(words)
    uses = Counter(word for found in words.values() for word in found)
    met = Counter[str]()
    rank = {}  # How often the sentence's least-met word came before it.
    for sentence, found in words.items():
        rank[sentence] = min((met[word] for word in found if uses[word] >= _KNOWN_WORD), default=len(words))
        met.update(found)
    return sorted(rank, key=rank.__getitem__)[:count]
