"""What players and hosts ask of a race. Each request gathers facts, and applies the model."""
