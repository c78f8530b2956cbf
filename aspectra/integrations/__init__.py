"""Aspectra inside other tools: a server, spaCy and data frames. Each is imported only when it is used."""
