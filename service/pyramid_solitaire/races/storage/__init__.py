"""Rooms, series, races and entries in Postgres."""
