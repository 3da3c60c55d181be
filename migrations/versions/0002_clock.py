"""The service's own time, and dailies that a wrong clock has closed."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "clock",
        sa.Column("steady_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("wall_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("set_by", sa.Interval(), nullable=False),
        sa.Column("pause_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("sole", sa.Boolean(), server_default="true", nullable=False),
        sa.PrimaryKeyConstraint("sole", name=op.f("clock_pkey")),
    )
    op.add_column(
        "dailies", sa.Column("closed", sa.Boolean(), server_default="false", nullable=False)
    )
