"""Operators of the console, their name on each action, and what they can do to a club.

A report outlives its author.
"""

from alembic import op

revision = "0014"
down_revision = "0013"

_SCRIPT = """
CREATE TABLE operators (
    created_at timestamptz NOT NULL,
    link_expires_at timestamptz NOT NULL,
    signed_in_at timestamptz,
    id text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    link_digest bytea NOT NULL UNIQUE,
    digest bytea UNIQUE
);
ALTER TABLE operator_actions ADD operator_name text, ADD operator_id text COLLATE "C";
CREATE INDEX operator_actions_by_undone ON operator_actions (undoes) WHERE undoes IS NOT NULL;
ALTER TABLE clubs ADD name_locked boolean NOT NULL DEFAULT false,
    ADD suspended boolean NOT NULL DEFAULT false;
ALTER TABLE reports ALTER by_id DROP NOT NULL, DROP CONSTRAINT reports_by_id_fkey,
    ADD CONSTRAINT reports_by_id_fkey FOREIGN KEY (by_id) REFERENCES players ON DELETE SET NULL
"""


def upgrade() -> None:
    for statement in _SCRIPT.split(";\n"):
        op.execute(statement)
