"""The owner's corrections: their records, the claims that they state, and the mistakes they bar."""
