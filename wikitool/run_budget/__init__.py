"""The call budget."""
