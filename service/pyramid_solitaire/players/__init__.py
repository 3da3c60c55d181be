"""Players: registration, tokens, names, friends, blocks, events, data export and deletion."""
