"""Rank by meaning too, with a sentence-embedding model. It needs the `semantic` extra."""
