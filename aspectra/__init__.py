"""Aspectra."""
