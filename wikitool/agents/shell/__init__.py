"""Find the programs that a shell line runs, without running anything.

The reader follows POSIX quoting, forgives bad syntax, and knows only the variables that the line
itself sets. Any other expansion stays in its word as `$NAME` or `$(...)`.
"""
