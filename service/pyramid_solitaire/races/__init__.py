"""Races: several players on one deal, from the lobby to the rematch."""
