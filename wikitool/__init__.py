"""A toolkit for git-backed LLM wikis."""

__version__ = "0.1.0"
