"""Scores and analyses, as plain functions of each text's gold labels and predicted triplets."""
