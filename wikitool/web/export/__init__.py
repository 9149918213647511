"""`export`: the reading views as a static site."""
