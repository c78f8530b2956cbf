"""A small model that learns from the labels of larger ones."""
