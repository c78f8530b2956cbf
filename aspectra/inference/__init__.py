"""From texts to triplets. Only the back end that is used gets imported."""

from aspectra.inference.extractor import MAX_TEXT_LENGTH, TripletExtractor

__all__ = ["MAX_TEXT_LENGTH", "TripletExtractor"]
