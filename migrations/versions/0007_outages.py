"""The service's heartbeat, and the gaps in it."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def _moment(name: str) -> sa.schema.SchemaItem:
    return sa.Column(name, sa.DateTime(timezone=True), nullable=False)


def upgrade() -> None:
    op.create_table(
        "heartbeat",
        _moment("wall_at"),
        _moment("steady_at"),
        sa.Column("sole", sa.Boolean(), nullable=False, server_default="true"),
        sa.PrimaryKeyConstraint("sole", name=op.f("heartbeat_pkey")),
    )
    op.create_table(
        "outages",
        _moment("began_at"),
        _moment("ended_at"),
        sa.PrimaryKeyConstraint("ended_at", name=op.f("outages_pkey")),
    )
