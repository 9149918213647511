"""The `claims` command: list claims with their support, and suggest quotations for them."""
