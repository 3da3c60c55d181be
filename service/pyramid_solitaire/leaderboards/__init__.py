"""Boards: Postgres stores their entries, and Redis caches the ranks of large ones."""
