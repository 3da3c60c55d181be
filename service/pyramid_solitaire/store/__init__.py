"""Postgres, which is the truth, and Redis, which can be rebuilt from it."""
