"""Leaderboards, statistics and profiles: what ended games and races add up to.

Postgres stores each board's entries, and Redis caches the ranks of large boards.
"""
