"""Players, games, races, dailies and boards."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "board_entries",
        sa.Column("board", sa.BigInteger(), nullable=False),
        sa.Column("score", sa.BigInteger(), nullable=False),
        sa.Column("achieved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("audience", sa.SmallInteger(), nullable=False),
        sa.Column("player_id", sa.Text(collation="C"), nullable=False),
        sa.Column("game_id", sa.Text(collation="C"), nullable=True),
        sa.PrimaryKeyConstraint("player_id", "board", name=op.f("board_entries_pkey")),
    )
    op.create_index(
        "board_entries_in_order",
        "board_entries",
        ["board", "audience", "score", "achieved_at"],
        unique=False,
    )
    op.create_table(
        "dailies",
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("passes", sa.Text(collation="C"), nullable=False),
        sa.Column("seed", sa.Text(collation="C"), nullable=False),
        sa.Column("deck", sa.LargeBinary(), nullable=False),
        sa.Column("player_count", sa.Integer(), server_default="0", nullable=False),
        sa.Column("revealed", sa.Boolean(), server_default="false", nullable=False),
        sa.PrimaryKeyConstraint("date", "passes", name=op.f("dailies_pkey")),
        sa.UniqueConstraint("seed", name=op.f("dailies_seed_key")),
    )
    op.create_table(
        "deal_stock",
        sa.Column("passes", sa.Text(collation="C"), nullable=False),
        sa.Column("secret", sa.Boolean(), nullable=False),
        sa.Column("seed", sa.Text(collation="C"), nullable=False),
        sa.PrimaryKeyConstraint("passes", "secret", "seed", name=op.f("deal_stock_pkey")),
    )
    op.create_table(
        "installation",
        sa.Column("cache_key", sa.Text(collation="C"), nullable=False),
        sa.PrimaryKeyConstraint("cache_key", name=op.f("installation_pkey")),
    )
    op.create_table(
        "players",
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sweep_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("boards_xid", sa.BigInteger(), nullable=True),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("deleted", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("players_pkey")),
    )
    op.create_index(
        "players_by_board_change",
        "players",
        ["boards_xid"],
        unique=False,
        postgresql_where=sa.text("boards_xid IS NOT NULL"),
    )
    op.create_index("players_to_sweep", "players", ["sweep_at"], unique=False)
    op.create_table(
        "races",
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("changed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("starts_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("time_limit_s", sa.SmallInteger(), nullable=False),
        sa.Column("max_players", sa.SmallInteger(), nullable=False),
        sa.Column("secret", sa.Boolean(), nullable=False),
        sa.Column("cancelled", sa.Boolean(), nullable=False),
        sa.Column("code", sa.Text(collation="C"), nullable=False),
        sa.Column("passes", sa.Text(collation="C"), nullable=False),
        sa.Column("start", sa.Text(collation="C"), nullable=False),
        sa.Column("seed", sa.Text(collation="C"), nullable=False),
        sa.Column("deck", sa.LargeBinary(), nullable=False),
        sa.Column("verdict", sa.Text(collation="C"), nullable=False),
        sa.Column("creator_id", sa.Text(collation="C"), nullable=False),
        sa.Column("host_id", sa.Text(collation="C"), nullable=False),
        sa.Column("previous_code", sa.Text(collation="C"), nullable=True),
        sa.Column("rematch_code", sa.Text(collation="C"), nullable=True),
        sa.PrimaryKeyConstraint("code", name=op.f("races_pkey")),
    )
    op.create_index(
        "races_due",
        "races",
        ["due_at"],
        unique=False,
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_table(
        "games",
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("elapsed_ms", sa.BigInteger(), nullable=False),
        sa.Column("date", sa.Date(), nullable=True),
        sa.Column("version", sa.SmallInteger(), nullable=False),
        sa.Column("revision", sa.SmallInteger(), nullable=False),
        sa.Column("moves", sa.SmallInteger(), nullable=False),
        sa.Column("cleared", sa.SmallInteger(), nullable=False),
        sa.Column("secret", sa.Boolean(), nullable=False),
        sa.Column("revealed", sa.Boolean(), nullable=False),
        sa.Column("assisted", sa.Boolean(), nullable=False),
        sa.Column("first_attempt", sa.Boolean(), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("player_id", sa.Text(collation="C"), nullable=False),
        sa.Column("race_code", sa.Text(collation="C"), nullable=True),
        sa.Column("kind", sa.Text(collation="C"), nullable=False),
        sa.Column("passes", sa.Text(collation="C"), nullable=False),
        sa.Column("end_reason", sa.Text(collation="C"), nullable=True),
        sa.Column("seed", sa.Text(collation="C"), nullable=True),
        sa.Column("deck", sa.LargeBinary(), nullable=False),
        sa.Column("log", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("games_player_id_fkey")),
        sa.ForeignKeyConstraint(["race_code"], ["races.code"], name=op.f("games_race_code_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("games_pkey")),
    )
    op.create_index("games_by_player", "games", ["player_id", "started_at"], unique=False)
    op.create_index("games_by_seed", "games", ["player_id", "seed"], unique=False)
    op.create_index(
        "games_due",
        "games",
        ["due_at"],
        unique=False,
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_index(
        "games_one_a_day",
        "games",
        ["player_id", "passes", "date"],
        unique=True,
        postgresql_where=sa.text("date IS NOT NULL"),
    )
    op.create_index(
        "games_one_a_race",
        "games",
        ["race_code", "player_id"],
        unique=True,
        postgresql_where=sa.text("race_code IS NOT NULL"),
    )
    op.create_index(
        "games_one_ranked",
        "games",
        ["player_id", "passes"],
        unique=True,
        postgresql_where=sa.text("kind = 'ranked' AND finished_at IS NULL"),
    )
    op.create_index(
        "games_open",
        "games",
        ["player_id"],
        unique=False,
        postgresql_where=sa.text("finished_at IS NULL"),
    )
    op.create_index(
        "games_unrevealed_daily",
        "games",
        ["date", "passes"],
        unique=False,
        postgresql_where=sa.text("date IS NOT NULL AND NOT revealed"),
    )
    op.create_table(
        "seats",
        sa.Column("joined_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("rated_on", sa.Date(), nullable=True),
        sa.Column("rating_change", sa.Integer(), nullable=True),
        sa.Column("ready", sa.Boolean(), nullable=False),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.Column("race_code", sa.Text(collation="C"), nullable=False),
        sa.Column("player_id", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("seats_player_id_fkey")),
        sa.ForeignKeyConstraint(
            ["race_code"], ["races.code"], name=op.f("seats_race_code_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("race_code", "player_id", name=op.f("seats_pkey")),
    )
    op.create_index("seats_by_player", "seats", ["player_id", "joined_at"], unique=False)
    op.create_table(
        "stats",
        sa.Column("player_id", sa.Text(collation="C"), nullable=False),
        sa.Column("passes", sa.Text(collation="C"), nullable=False),
        sa.Column("won", sa.Integer(), server_default="0", nullable=False),
        sa.Column("lost", sa.Integer(), server_default="0", nullable=False),
        sa.Column("streak", sa.Integer(), server_default="0", nullable=False),
        sa.Column("best_streak", sa.Integer(), server_default="0", nullable=False),
        sa.Column("ranked_streak", sa.Integer(), server_default="0", nullable=False),
        sa.Column("fewest_moves", sa.Integer(), nullable=True),
        sa.Column("best_time_ms", sa.BigInteger(), nullable=True),
        sa.Column("mu", sa.Double(), nullable=True),
        sa.Column("sigma", sa.Double(), nullable=True),
        sa.Column("rated_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("rating", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("stats_player_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "passes", name=op.f("stats_pkey")),
    )
    op.create_table(
        "tokens",
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("player_id", sa.Text(collation="C"), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("tokens_player_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pkey")),
        sa.UniqueConstraint("digest", name=op.f("tokens_digest_key")),
    )
    op.create_index("tokens_by_player", "tokens", ["player_id"], unique=False)
    op.execute("INSERT INTO installation VALUES (left(gen_random_uuid()::text, 8))")
    # A game's row grows with each move; the spare room lets it stay on its page.
    op.execute("ALTER TABLE games SET (fillfactor = 70)")
