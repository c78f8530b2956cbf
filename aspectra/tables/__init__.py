"""Users' files in and out. Each format's library is imported when a file of that format is met."""

from aspectra.tables.atomic import atomic_output
from aspectra.tables.reviews import Review, Reviews, open_reviews
from aspectra.tables.table import ReadOptions

__all__ = ["ReadOptions", "Review", "Reviews", "atomic_output", "open_reviews"]
