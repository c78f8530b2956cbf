"""The public corpora as `datasets` builders, and the reader for users' label files."""

from aspectra.data_scripts.corpora.loading import load_corpus

__all__ = ["load_corpus"]
