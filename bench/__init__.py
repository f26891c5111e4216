"""The benchmark: mpireplay beside SimGrid, and how its cost grows."""
