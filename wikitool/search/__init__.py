"""Find pages, and fit what they say into a context window."""
