"""How a player shows to others: their name, and whether they are a bot or hidden."""
