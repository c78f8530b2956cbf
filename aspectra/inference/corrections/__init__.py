"""A user's corrections, which act at once: corrected texts come out as corrected, and similar points follow."""

from aspectra.inference.corrections.reading import Corrections, read_corrections

__all__ = ["Corrections", "read_corrections"]
