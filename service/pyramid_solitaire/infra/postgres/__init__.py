"""Postgres, which holds every fact."""
