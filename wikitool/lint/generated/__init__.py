"""The files that wikitool writes: indexes, provenance and the log."""
