"""Redis, which only makes things quicker and can be emptied at any time."""
