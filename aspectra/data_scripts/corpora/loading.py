"""From a corpus's name to its rows."""

from pathlib import Path
from typing import TYPE_CHECKING

from aspectra.data_scripts.corpora.catalog import find_corpus
from aspectra.errors import require_extra

if TYPE_CHECKING:
    from datasets import DatasetDict


def load_corpus(name: str, data_dir: str | Path | None = None) -> "DatasetDict":
    """The published splits of a corpus, out of train, validation and test. Each row is a `schema.Example`.

    `aspectra data` lists the names. The files come from `data_dir`, else from `$ASPECTRA_DATA_DIR`, else by download.

    >>> load_corpus("aste-v2/14res")["validation"][1]["triplets"]
    [{'aspect': 'pizza', 'opinion': 'best', 'sentiment': 'positive', 'aspect_start': 4, 'aspect_end': 9, ...}]
    """
    corpus = find_corpus(name)
    require_extra("train", "datasets", "pooch")
    from aspectra.data_scripts.corpora.builder import CorpusBuilder
    from aspectra.data_scripts.corpora.downloads import fetch

    builder = CorpusBuilder(name, {split: fetch(path, data_dir) for split, path in corpus.files.items()})
    builder.download_and_prepare()
    return builder.as_dataset()
