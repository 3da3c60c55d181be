"""Race formats and series, events, invitations, blocks, and why a seat was not rated."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0003"
down_revision = "0002"

Key = sa.Text(collation="C")
Moment = sa.DateTime(timezone=True)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _belongs_to(table: str, column: str, owner: str) -> sa.Column[Any]:
    key = sa.ForeignKey(owner, name=op.f(f"{table}_{column}_fkey"), ondelete="CASCADE")
    return sa.Column(column, Key, key, nullable=False)


def _partial_index(name: str, table: str, *columns: str, where: str) -> None:
    op.create_index(name, table, list(columns), postgresql_where=sa.text(where))


def upgrade() -> None:
    # Older workers go on serving. Tables are locked in the order in which they lock rows.
    op.execute("LOCK races IN EXCLUSIVE MODE")
    op.add_column("games", sa.Column("renewable_until", Moment))
    op.add_column("players", sa.Column("invites", Key, server_default="friends", nullable=False))
    op.add_column("seats", sa.Column("raced_as_bot", sa.Boolean()))
    op.add_column("seats", sa.Column("unrated_reason", Key))
    _partial_index("seats_rated", "seats", "player_id", "rated_on", where="rated_on IS NOT NULL")

    op.create_table(
        "race_details",
        sa.Column("scheduled_for", Moment),
        sa.Column("countdown_at", Moment),
        sa.Column("host_acted_at", Moment),
        _required("round", sa.Integer()),
        sa.Column("rounds", sa.SmallInteger()),
        _required("closes_series", sa.Boolean()),
        _required("wants_rating", sa.Boolean()),
        _required("locked", sa.Boolean()),
        _required("allow_bots", sa.Boolean()),
        _required("listed", sa.Boolean()),
        _required("open_tables", sa.Boolean()),
        _required("on_list", sa.Boolean()),
        _belongs_to("race_details", "race_code", "races.code"),
        _required("format", Key),
        _required("series_code", Key),
        sa.Column("unseated_host_id", Key),
        sa.Column("title", sa.Text()),
        _required("barred", ARRAY(sa.Text())),
        sa.PrimaryKeyConstraint("race_code", name=op.f("race_details_pkey")),
    )
    _partial_index("race_details_on_list", "race_details", "race_code", where="on_list")
    _partial_index(
        "race_details_by_host",
        "race_details",
        "unseated_host_id",
        where="unseated_host_id IS NOT NULL",
    )

    op.create_table(
        "invitations",
        _required("at", Moment),
        _required("event_number", sa.BigInteger()),
        _belongs_to("invitations", "player_id", "players.id"),
        _belongs_to("invitations", "race_code", "races.code"),
        _required("by_id", Key),
        sa.PrimaryKeyConstraint("player_id", "race_code", name=op.f("invitations_pkey")),
    )
    op.create_index("invitations_by_race", "invitations", ["race_code"])

    op.create_table(
        "blocks",
        _required("at", Moment),
        _belongs_to("blocks", "player_id", "players.id"),
        _belongs_to("blocks", "blocked_id", "players.id"),
        sa.PrimaryKeyConstraint("player_id", "blocked_id", name=op.f("blocks_pkey")),
    )
    op.create_index("blocks_by_blocked", "blocks", ["blocked_id"])

    op.create_table(
        "event_counts",
        _required("count", sa.BigInteger()),
        _belongs_to("event_counts", "player_id", "players.id"),
        sa.PrimaryKeyConstraint("player_id", name=op.f("event_counts_pkey")),
    )
    op.create_table(
        "events",
        _required("at", Moment),
        _required("number", sa.BigInteger()),
        _belongs_to("events", "player_id", "players.id"),
        _required("type", Key),
        sa.Column("race_code", Key),
        sa.Column("by_id", Key),
        sa.PrimaryKeyConstraint("player_id", "number", name=op.f("events_pkey")),
    )
    op.create_index("events_by_age", "events", ["at"])
