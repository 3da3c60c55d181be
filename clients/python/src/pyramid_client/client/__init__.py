"""The sync and async clients, and their event feeds."""
