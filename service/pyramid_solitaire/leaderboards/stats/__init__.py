"""What each player's games add up to, in each pass mode."""
