"""Users' files in and out. Each format's library is imported when a file of that format is met."""

from aspectra.tables.readers.table import ReadOptions
from aspectra.tables.reviews import Review, Reviews, open_reviews
from aspectra.tables.writers.atomic import atomic_output

__all__ = ["ReadOptions", "Review", "Reviews", "atomic_output", "open_reviews"]
