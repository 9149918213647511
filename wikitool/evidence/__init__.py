"""What pages cite, and whether their quotations hold."""
