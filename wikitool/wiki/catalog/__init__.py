"""The catalog: what is remembered of a wiki so as not to work it out again."""
