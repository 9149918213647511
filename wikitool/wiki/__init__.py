"""A wiki on disk: its settings, catalog, resolver, write path and git."""
