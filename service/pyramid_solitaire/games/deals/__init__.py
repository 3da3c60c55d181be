"""Deals, and the solver that says which can be won."""
