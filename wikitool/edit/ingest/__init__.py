"""`ingest`, and the other commands that add, list, restore or remove sources."""
