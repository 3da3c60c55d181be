"""The `application_name` by which Postgres tells workers from commands, and release from release.

Every role may read that column of `pg_stat_activity`, also for other roles' connections.
"""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel has the migrations inside the package, and a clone has them at its root.
MIGRATIONS = next(
    folder for root in (_PACKAGE, _PACKAGE.parents[1]) if (folder := root / "migrations").is_dir()
)
_LATEST_MIGRATION = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def worker_name(schema_revision: str) -> str:
    return f"pyramid-solitaire worker {schema_revision}"


COMMAND = "pyramid-solitaire-cli"
WORKER = worker_name(_LATEST_MIGRATION)
ANY_WORKER = "^pyramid-solitaire( |$)"
"""Matches the workers of every release, past and future, and whatever a pooler appends."""
