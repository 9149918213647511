"""Find pages, and fit what they say into a context window."""

PUBLIC_MODULES = "context query retriever search semantic show suggestions"
