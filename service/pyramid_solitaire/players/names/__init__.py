"""What a player's name, a club's name or a race's title may not be."""
