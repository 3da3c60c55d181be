"""Games that were played offline, device links, and the cookies that keep a player."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Key = sa.Text(collation="C")


def _one_for_each_token(table: str, column: sa.schema.SchemaItem) -> None:
    token = sa.ForeignKey("tokens.id", name=op.f(f"{table}_token_id_fkey"), ondelete="CASCADE")
    op.create_table(
        table,
        column,
        sa.Column("token_id", Key, token, nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("token_id", name=op.f(f"{table}_pkey")),
        sa.UniqueConstraint("digest", name=op.f(f"{table}_digest_key")),
    )


def upgrade() -> None:
    # Older workers go on serving. Tables are locked in the order in which they lock rows.
    op.execute("LOCK races IN EXCLUSIVE MODE")
    op.add_column(
        "games", sa.Column("offline", sa.Boolean(), nullable=False, server_default="false")
    )
    _one_for_each_token(
        "device_links", sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False)
    )
    _one_for_each_token("device_cookies", sa.Column("sealed", sa.LargeBinary(), nullable=False))
