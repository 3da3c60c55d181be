"""Each player's statistics and rating, in each pass mode."""
