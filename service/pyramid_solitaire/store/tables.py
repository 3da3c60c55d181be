"""The schema. Alembic's migrations build it, and a test holds the two together."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    Interval,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_name)s_key",
    }
)

# Ids sort by their bytes, as they do in Python and Redis.
Key = Text(collation="C")
Moment = DateTime(timezone=True)


def required(name: str, *definition: Any, **options: Any) -> Column[Any]:
    return Column(name, *definition, nullable=False, **options)


def partial(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, postgresql_where=text(where))


installation = Table(
    "installation",
    metadata,
    # Prefixes every Redis key, so that a restored database never meets another history's cache.
    Column("cache_key", Key, primary_key=True),
)

clock = Table(
    "clock",
    metadata,
    required("steady_at", Moment),
    required("wall_at", Moment),
    required("set_by", Interval),
    Column("pause_at", Moment),
    Column("sole", Boolean, primary_key=True, server_default="true"),  # There is one row at most.
)

players = Table(
    "players",
    metadata,
    required("created_at", Moment),
    required("sweep_at", Moment),  # When to look again whether anything still needs this row.
    Column("boards_xid", BigInteger),  # The last transaction that may have changed their entries.
    required("bot", Boolean),
    required("hidden", Boolean, server_default="false"),
    required("deleted", Boolean, server_default="false"),
    Column("id", Key, primary_key=True),
    required("name", Text),
    Index("players_to_sweep", "sweep_at"),
    partial("players_by_board_change", "boards_xid", where="boards_xid IS NOT NULL"),
)

tokens = Table(
    "tokens",
    metadata,
    required("created_at", Moment),
    Column("id", Key, primary_key=True),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("digest", LargeBinary, unique=True),
    Column("label", Text),
    Index("tokens_by_player", "player_id"),
)

stats = Table(
    "stats",
    metadata,
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("passes", Key),
    required("won", Integer, server_default="0"),
    required("lost", Integer, server_default="0"),
    required("streak", Integer, server_default="0"),
    required("best_streak", Integer, server_default="0"),
    required("ranked_streak", Integer, server_default="0"),
    Column("fewest_moves", Integer),
    Column("best_time_ms", BigInteger),
    Column("mu", Double),
    Column("sigma", Double),
    Column("rated_at", Moment),
    Column("rating", Integer),
    PrimaryKeyConstraint("player_id", "passes"),
)

races = Table(
    "races",
    metadata,
    required("created_at", Moment),
    required("changed_at", Moment),
    Column("starts_at", Moment),
    Column("ends_at", Moment),
    Column("closed_at", Moment),
    Column("finished_at", Moment),
    Column("due_at", Moment),
    required("revision", Integer),
    required("time_limit_s", SmallInteger),
    required("max_players", SmallInteger),
    required("secret", Boolean),
    required("cancelled", Boolean),
    Column("code", Key, primary_key=True),
    required("passes", Key),
    required("start", Key),
    required("seed", Key),
    required("deck", LargeBinary),
    required("verdict", Key),
    required("creator_id", Key),
    required("host_id", Key),
    Column("previous_code", Key),
    Column("rematch_code", Key),
    partial("races_due", "due_at", where="due_at IS NOT NULL"),
)

seats = Table(
    "seats",
    metadata,
    required("joined_at", Moment),
    Column("rated_on", Date),
    Column("rating_change", Integer),
    required("ready", Boolean),
    required("gone", Boolean),  # Left after starting, so the result stays.
    required("race_code", Key, ForeignKey("races.code", ondelete="CASCADE")),
    required("player_id", Key, ForeignKey("players.id")),
    PrimaryKeyConstraint("race_code", "player_id"),
    Index("seats_by_player", "player_id", "joined_at"),
)

# No index covers a column that a move changes, so appending one touches no index. That is why
# deadlines go by `due_at`, which is never later than `expires_at` but does not follow it.
games = Table(
    "games",
    metadata,
    required("started_at", Moment),
    required("expires_at", Moment),
    Column("finished_at", Moment),
    Column("due_at", Moment),
    required("elapsed_ms", BigInteger),
    Column("date", Date),
    required("version", SmallInteger),
    required("revision", SmallInteger),  # Counts the changes that leave `version` as it is.
    required("moves", SmallInteger),
    required("cleared", SmallInteger),
    required("secret", Boolean),
    required("revealed", Boolean),
    required("assisted", Boolean),
    required("first_attempt", Boolean),  # Unassisted, and the player's first game on the seed.
    Column("id", Key, primary_key=True),
    required("player_id", Key, ForeignKey("players.id")),
    Column("race_code", Key, ForeignKey("races.code")),
    required("kind", Key),
    required("passes", Key),
    Column("end_reason", Key),
    Column("seed", Key),
    required("deck", LargeBinary),
    required("log", LargeBinary),
    Index("games_by_player", "player_id", "started_at"),
    Index("games_by_seed", "player_id", "seed"),
    partial("games_open", "player_id", where="finished_at IS NULL"),
    partial("games_due", "due_at", where="due_at IS NOT NULL"),
    partial("games_unrevealed_daily", "date", "passes", where="date IS NOT NULL AND NOT revealed"),
    partial(
        "games_one_a_race", "race_code", "player_id", where="race_code IS NOT NULL", unique=True
    ),
    partial(
        "games_one_a_day", "player_id", "passes", "date", where="date IS NOT NULL", unique=True
    ),
    partial(
        "games_one_ranked",
        "player_id",
        "passes",
        where="kind = 'ranked' AND finished_at IS NULL",
        unique=True,
    ),
)

dailies = Table(
    "dailies",
    metadata,
    required("date", Date),
    required("passes", Key),
    required("seed", Key, unique=True),
    required("deck", LargeBinary),
    required("player_count", Integer, server_default="0"),
    required("revealed", Boolean, server_default="false"),
    required("closed", Boolean, server_default="false"),  # Revealed before its date was over.
    PrimaryKeyConstraint("date", "passes"),
)

deal_stock = Table(
    "deal_stock",
    metadata,
    required("passes", Key),
    required("secret", Boolean),
    required("seed", Key),
    PrimaryKeyConstraint("passes", "secret", "seed"),
)

board_entries = Table(
    "board_entries",
    metadata,
    required("board", BigInteger),
    required("score", BigInteger),  # Lower is better, on every board.
    required("achieved_at", Moment),
    required("audience", SmallInteger),  # The player's `Division`.
    required("player_id", Key),
    Column("game_id", Key),
    PrimaryKeyConstraint("player_id", "board"),
    Index("board_entries_in_order", "board", "audience", "score", "achieved_at"),
)
