"""Keeps this worker's copy of each watched game and race current, and calls back on changes.

Notices from the feed bring changes quickly. Each `reconcile` polls Postgres for any that were lost.
"""
