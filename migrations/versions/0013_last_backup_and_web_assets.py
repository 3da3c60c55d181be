"""When the last backup was taken, and the scripts of recent builds of the web client."""

from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.execute("CREATE TABLE last_backup (finished_at timestamptz PRIMARY KEY)")
    op.execute("""
        CREATE TABLE web_assets (
            published_at timestamptz NOT NULL,
            name text COLLATE "C" PRIMARY KEY,
            content bytea NOT NULL
        )
    """)
