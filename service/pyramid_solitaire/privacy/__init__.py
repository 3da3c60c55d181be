"""What is kept about a player: handing it over, and getting rid of it."""
