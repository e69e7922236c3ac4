"""Helpers that every layer uses. Nothing here imports the rest of the package."""
