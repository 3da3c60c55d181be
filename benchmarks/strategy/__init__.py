"""Measures the strategy guide's tips by simulated play. See docs/strategy.md."""
