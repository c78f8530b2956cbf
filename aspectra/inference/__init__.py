"""From texts to triplets, or to the sentiments of given aspects. Only the back end that is used gets imported."""

from aspectra.inference.classifier import AspectClassifier
from aspectra.inference.extractor import TripletExtractor

__all__ = ["AspectClassifier", "TripletExtractor"]
