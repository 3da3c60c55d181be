"""Players' reports, and what an operator finds out and does about them."""
