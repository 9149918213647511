"""Write as an adopted wiki does: learn its habits from the pages that it has."""
