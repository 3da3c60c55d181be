"""Installs and supervises a local Postgres and Redis, for a store whose URL is not set."""
