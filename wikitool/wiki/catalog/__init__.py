"""The catalog: the SQLite caches of all that is derived from a wiki."""
