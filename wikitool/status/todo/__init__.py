"""`todo`: the one ranked answer to "what next?"."""
