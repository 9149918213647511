"""Find what is wrong with a wiki."""
