"""Clubs: private groups, and who is in them. Races and boards ask this package."""
