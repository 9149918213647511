"""Change pages. Every operation plans on a `Plan`, so that any of them can join a batch."""
