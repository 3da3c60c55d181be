"""Races: several players on one deal.

`model/` has all the rules and does no I/O. `lobby/` applies them to requests, through `editor.py`,
which is the one way to change a stored race. `results.py` is what a finish does, `storage/` has the
SQL, and `views/` is what viewers are shown.
"""
