"""The computer player, which cannot see the stock. It grades deals, races and judges moves.

Pure, like the solver: no clock and no I/O. All randomness comes from a seed that is passed in.
"""
