"""What a call is, the same from every front end."""
