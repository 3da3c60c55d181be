"""What measures the service, its solver and its strategy guide. Run from the repository's root."""
