"""Keeps this worker's copy of each watched game and race fresh, and says when it changes.

Notices from the feed make that quick. Comparing with Postgres every two seconds makes it certain.
"""
