"""Playing a game of any kind: dealing it, moving, asking for a hint, and ending it."""
