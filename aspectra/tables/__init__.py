"""Users' files in and out. Each format's library is imported when a file of that format is met."""

from aspectra.tables.dates import DateColumn, DateOrder
from aspectra.tables.passages import Cell
from aspectra.tables.ratings import RatingColumn
from aspectra.tables.readers.table import ReadOptions
from aspectra.tables.review import Review, cells_of_saved
from aspectra.tables.reviews import Reviews, open_reviews
from aspectra.tables.writers.atomic import atomic_output

__all__ = [
    "Cell",
    "DateColumn",
    "DateOrder",
    "RatingColumn",
    "ReadOptions",
    "Review",
    "Reviews",
    "atomic_output",
    "cells_of_saved",
    "open_reviews",
]
