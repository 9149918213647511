"""Choose pages by their fields, tags and links, for `list`, `search` and `touch`."""
