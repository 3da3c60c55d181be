"""How a player shows to others: their name, their flags and their profile."""
