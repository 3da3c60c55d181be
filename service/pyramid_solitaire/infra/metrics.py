"""What `/metrics` reports, summed over all workers when they share a metrics folder."""

import os

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

REQUESTS = Counter("pyramid_http_requests", "HTTP requests", ["method", "route", "status"])
REQUEST_SECONDS = Histogram(
    "pyramid_http_request_seconds", "Time to answer", ["route"], buckets=_SECONDS
)
MOVES = Counter("pyramid_moves", "Moves committed")
COMMIT_SECONDS = Histogram(
    "pyramid_move_batch_seconds", "Time to commit a batch of moves", buckets=_SECONDS
)
GAMES_ENDED = Counter("pyramid_games_ended", "Games ended", ["kind", "end_reason"])
RACES_FINISHED = Counter("pyramid_races_finished", "Races finished")
RATE_LIMITED = Counter("pyramid_rate_limited", "Requests and messages refused", ["limit"])
STORE_ERRORS = Counter("pyramid_store_errors", "Calls refused or unanswered", ["store"])
SOCKETS = Gauge("pyramid_sockets", "Open WebSockets", multiprocess_mode="livesum")
SOLVER_JOBS = Gauge("pyramid_solver_jobs", "Solver jobs under way", multiprocess_mode="livesum")
BACKUP_AGE = Gauge(
    "pyramid_backup_age_seconds",
    "Time since the last good backup; +Inf if there was none",
    multiprocess_mode="mostrecent",
)


def exposition() -> bytes:
    if not os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
