"""Playing a game of any kind: dealing, moves, hints, endings and offline imports."""
