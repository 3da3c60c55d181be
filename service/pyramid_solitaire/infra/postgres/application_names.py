"""The `application_name` by which Postgres tells workers from commands, and release from release.

Every role may read that column of `pg_stat_activity`, also for other roles' connections.
"""

from pyramid_solitaire.infra.postgres.revisions import LATEST_REVISION


def worker_name(schema_revision: str) -> str:
    return f"pyramid-solitaire worker {schema_revision}"


COMMAND = "pyramid-solitaire-cli"
WORKER = worker_name(LATEST_REVISION)
ANY_WORKER = "^pyramid-solitaire( |$)"
"""Matches the workers of every release, past and future, and whatever a pooler appends."""
