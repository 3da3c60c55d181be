"""Single games: the model, storage and replays, with `deals`, `daily` and `play` inside."""
