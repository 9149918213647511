"""Text in, text out: nothing here touches a file."""
