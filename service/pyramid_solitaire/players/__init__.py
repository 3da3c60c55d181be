"""Guests, their tokens and their statistics."""
