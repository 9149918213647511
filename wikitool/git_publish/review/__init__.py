"""`review`: what a token covers, laid out for the person who approves it."""
