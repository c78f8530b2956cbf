"""A run from its flags to its folder: recipes, stages, seeds and records."""
