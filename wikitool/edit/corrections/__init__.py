"""Find the claim that the owner means, and make their correction to its page."""
