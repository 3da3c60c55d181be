"""A player who knows only what a person has seen. It grades deals, races and judges moves.

Pure like the solver: no clock, no I/O, and no chance but from a seed that is passed in.
"""
