"""Each player's feed of what has happened in their races: in order, and with no gap."""
