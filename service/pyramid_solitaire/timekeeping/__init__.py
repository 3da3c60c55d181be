"""Gives all workers one time that no step of a wall clock disturbs, and keeps it near the true one.

The only wall clock that counts is Postgres's, since all workers can read it.
"""
