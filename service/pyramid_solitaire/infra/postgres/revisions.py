"""This release's schema, for commands that only check it. Alembic is slow to import."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel has the migrations inside the package, and a clone has them at its root.
MIGRATIONS = next(
    folder for root in (_PACKAGE, _PACKAGE.parents[1]) if (folder := root / "migrations").is_dir()
)
LATEST_REVISION = max(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


class MigrationRefusedError(Exception):
    """Says why the schema was left as it is, and what to do."""
