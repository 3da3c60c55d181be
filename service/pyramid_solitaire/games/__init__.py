"""Games: what one is, how it is stored, and what its player may see."""
