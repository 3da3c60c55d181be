"""What any online service needs: Postgres, Redis, the server, the clock, ids, logs, metrics."""
