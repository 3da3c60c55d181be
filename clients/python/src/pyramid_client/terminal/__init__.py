"""Pyramid solitaire in a terminal."""
