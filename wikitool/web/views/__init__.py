"""What each view shows. The server and the export call the same functions."""
