"""Clubs: private groups of players, which have their own races and leaderboards."""
