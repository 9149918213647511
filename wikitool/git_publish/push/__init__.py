"""Getting a commit to its destination, and bringing in what others pushed there."""
