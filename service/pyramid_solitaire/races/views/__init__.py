"""What racers and spectators are shown."""
