"""A run over files: reviews through a model, the journal that lets it resume, and the cluster."""
