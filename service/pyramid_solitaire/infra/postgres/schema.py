"""The schema. Alembic's migrations build it, and a test holds the two together."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Identity,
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
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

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

last_backup = Table("last_backup", metadata, Column("finished_at", Moment, primary_key=True))

# The hashed files of the web client's recent builds.
web_assets = Table(
    "web_assets",
    metadata,
    required("published_at", Moment),
    Column("name", Key, primary_key=True),
    required("content", LargeBinary),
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

heartbeat = Table(
    "heartbeat",
    metadata,
    required("wall_at", Moment),
    required("steady_at", Moment),
    Column("sole", Boolean, primary_key=True, server_default="true"),
)

outages = Table(
    "outages", metadata, required("began_at", Moment), Column("ended_at", Moment, primary_key=True)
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
    required("invites", Key, server_default="friends"),
    required("banned", Boolean, server_default="false"),
    required("name_locked", Boolean, server_default="false"),
    required("private", Boolean, server_default="false"),
    required("rate_factor", SmallInteger, server_default="1"),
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
    Column("scopes", ARRAY(Text)),  # Null is `manage`.
    Column("client_id", Text),  # Of an app that came through the device flow.
    Column("last_used_at", Moment),  # Kept only without `manage`.
    # The tokens and passkeys that led to this one, oldest first.
    required("obtained_through", ARRAY(Text), server_default="{}"),
    Index("tokens_by_player", "player_id"),
)

app_requests = Table(
    "app_requests",
    metadata,
    required("expires_at", Moment),
    Column("polled_at", Moment),
    required("interval_s", Integer),
    Column("approved", Boolean),
    Column("user_code", Key, primary_key=True),
    required("digest", LargeBinary, unique=True),  # Of the device code.
    required("client_id", Text),
    required("scope", Key),
    Column("answered_by", Key, ForeignKey("tokens.id", ondelete="CASCADE")),
    Index("app_requests_by_answerer", "answered_by"),
)

passkeys = Table(
    "passkeys",
    metadata,
    required("created_at", Moment),
    Column("last_used_at", Moment),
    Column("id", Key, primary_key=True),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("credential_id", LargeBinary, unique=True),
    required("credential", LargeBinary),  # WebAuthn's attested credential data.
    Column("label", Text),
    required("obtained_through", ARRAY(Text)),
    Index("passkeys_by_player", "player_id"),
)

passkey_challenges = Table(
    "passkey_challenges",
    metadata,
    required("expires_at", Moment),
    Column("challenge", LargeBinary, primary_key=True),
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    required("created_at", Moment),
    Column("status", SmallInteger),  # Null, like the answer, while the request runs.
    Column("digest", LargeBinary, primary_key=True),
    required("fingerprint", LargeBinary),
    Column("player_id", Key),
    required("worker_id", Key),
    Column("nonce", LargeBinary),
    Column("sealed", LargeBinary),
    Index("idempotency_keys_by_age", "created_at"),
    Index("idempotency_keys_by_player", "player_id"),
)

device_links = Table(
    "device_links",
    metadata,
    required("expires_at", Moment),
    Column("token_id", Key, ForeignKey("tokens.id", ondelete="CASCADE"), primary_key=True),
    required("digest", LargeBinary, unique=True),
)

device_cookies = Table(
    "device_cookies",
    metadata,
    required("sealed", LargeBinary),
    Column("token_id", Key, ForeignKey("tokens.id", ondelete="CASCADE"), primary_key=True),
    required("digest", LargeBinary, unique=True),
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
    Column("rated_at", Moment),
    Column("rating", Integer),
    required("recent_beaten", LargeBinary, server_default=""),  # A byte a game, oldest first.
    Column("rated_only_in_clubs", Boolean),
    PrimaryKeyConstraint("player_id", "passes"),
)

rooms = Table(
    "rooms",
    metadata,
    required("title_locked", Boolean),
    Column("code", Key, primary_key=True),
    required("current_code", Key),
    required("format", Key),
    required("host_id", Key),
    Column("club_id", Key),  # It outlasts its club, and then nobody can take a seat.
    Column("title", Text),
    Column("title_author_id", Key),
    required("barred", ARRAY(Text)),
    required("settings", JSONB),
    partial("rooms_by_title_author", "title_author_id", where="title_author_id IS NOT NULL"),
    partial("rooms_by_club", "club_id", where="club_id IS NOT NULL"),
)

series = Table(
    "series",
    metadata,
    required("closed", Boolean),
    Column("code", Key, primary_key=True),
    required("room_code", Key, ForeignKey("rooms.code", ondelete="CASCADE")),
    required("race_codes", ARRAY(Text)),
    Index("series_by_room", "room_code"),
)

standings = Table(
    "standings",
    metadata,
    required("elapsed_ms", BigInteger),
    required("cleared", Integer),
    required("wins", Integer),
    required("first_rank", SmallInteger),
    Column("level", SmallInteger),
    required("series_code", Key, ForeignKey("series.code", ondelete="CASCADE")),
    required("racer_id", Key),
    Column("name", Text),  # Set, like `level`, only for a computer rival.
    required("rounds", ARRAY(Integer)),
    required("points_by_round", ARRAY(SmallInteger)),
    PrimaryKeyConstraint("series_code", "racer_id"),
)

races = Table(
    "races",
    metadata,
    required("created_at", Moment),
    required("changed_at", Moment),
    Column("host_acted_at", Moment),
    Column("scheduled_for", Moment),
    Column("countdown_at", Moment),
    Column("starts_at", Moment),
    Column("ends_at", Moment),
    Column("idle_from", Moment),
    Column("long_wait_from", Moment),
    Column("outages_counted_to", Moment),
    Column("closed_at", Moment),
    Column("finished_at", Moment),
    Column("due_at", Moment),
    required("revision", Integer),
    required("round", Integer),
    required("secret", Boolean),
    required("cancelled", Boolean),
    required("interrupted", Boolean),
    required("among_strangers", Boolean),
    required("listed", Boolean),
    required("quick_lobby", Boolean),
    Column("code", Key, primary_key=True),
    required("room_code", Key, ForeignKey("rooms.code", ondelete="CASCADE")),
    required("series_code", Key),
    Column("previous_code", Key),
    Column("rematch_code", Key),
    required("start", Key),
    required("passes", Key),
    required("seed", Key),
    required("deck", LargeBinary),
    required("verdict", Key),
    Column("difficulty", Key),
    required("seed_author_id", Key),
    Column("unseated_host_id", Key),
    # The room's host, title and settings when it moved on from this race. Null until then.
    Column("past_room", JSONB(none_as_null=True)),
    required("host_may_score", Boolean, server_default="true"),
    Index("races_by_room", "room_code"),
    Index(
        "races_by_title_author",
        text("(past_room ->> 'title_author_id')"),
        postgresql_where=text("past_room ->> 'title_author_id' IS NOT NULL"),
    ),
    partial("races_due", "due_at", where="due_at IS NOT NULL"),
    partial("races_listed", "code", where="listed AND NOT cancelled AND finished_at IS NULL"),
    partial("races_quick_lobbies", "code", where="quick_lobby"),
    partial("races_by_unseated_host", "unseated_host_id", where="unseated_host_id IS NOT NULL"),
)

# An entry takes its result when the race finishes, so a player's record is read from one index.
_RESULT = ["race_finished_at", "finishing_order", "won_race", "race_passes", "race_code"]
entries = Table(
    "entries",
    metadata,
    required("joined_at", Moment),
    Column("rating_change", Integer),
    required("ready", Boolean),
    required("race_code", Key, ForeignKey("races.code", ondelete="CASCADE")),
    required("player_id", Key, ForeignKey("players.id")),
    PrimaryKeyConstraint("race_code", "player_id"),
    Column("raced_as_bot", Boolean),  # Null until the deal.
    Column("unrated_reason", Key),
    required("wants_people", Boolean, server_default="false"),
    required("has_left", Boolean),
    Column("race_finished_at", Moment),
    Column("race_passes", Key),
    Column("finishing_order", BigInteger),  # Null for a racer who had no game.
    Column("won_race", Boolean),
    Index("entries_by_player", "player_id", "joined_at", postgresql_include=_RESULT),
    partial("entries_rated", "player_id", "race_finished_at", where="rating_change IS NOT NULL"),
)

recordings = Table(
    "recordings",
    metadata,
    required("end_ms", BigInteger),
    required("place", SmallInteger),
    Column("level", SmallInteger),
    required("reserve", Boolean),  # It takes a seat only if nobody comes.
    required("race_code", Key, ForeignKey("races.code", ondelete="CASCADE")),
    required("id", Key),
    required("game_id", Key),
    Column("ghost_of", Key, ForeignKey("players.id")),
    Column("name", Text),  # A ghost goes by its player's.
    required("end_reason", Key),
    required("log", LargeBinary),
    PrimaryKeyConstraint("race_code", "place"),
    partial("recordings_by_game", "game_id", where="ghost_of IS NULL"),
    partial("recordings_by_player", "ghost_of", where="ghost_of IS NOT NULL"),
)

invitations = Table(
    "invitations",
    metadata,
    required("at", Moment),
    required("event_number", BigInteger),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("race_code", Key, ForeignKey("races.code", ondelete="CASCADE")),
    required("by_id", Key),
    PrimaryKeyConstraint("player_id", "race_code"),
    Index("invitations_by_race", "race_code"),
)

blocks = Table(
    "blocks",
    metadata,
    required("at", Moment),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("blocked_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    PrimaryKeyConstraint("player_id", "blocked_id"),
    Index("blocks_by_blocked", "blocked_id"),
)

# Writing an event locks its player's row here, so their events commit in the order of the numbers.
event_counts = Table(
    "event_counts",
    metadata,
    required("count", BigInteger),
    Column("player_id", Key, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
)

events = Table(
    "events",
    metadata,
    required("at", Moment),
    required("number", BigInteger),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("type", Key),
    Column("race_code", Key),
    Column("by_id", Key),
    Column("club_id", Key),
    PrimaryKeyConstraint("player_id", "number"),
    Index("events_by_age", "at"),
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
    Column("difficulty", Key),
    required("offline", Boolean, server_default="false"),
    required("voided", Boolean, server_default="false"),
    required("held", Boolean, server_default="false"),
    Column("beaten", SmallInteger),
    Column("pyramid_key", BigInteger),  # Of a deal that was secret when it was stored.
    Column("held_reason", Key),
    partial("games_live_pyramids", "pyramid_key", where="NOT revealed"),
    partial("games_held", "finished_at", where="held AND NOT voided"),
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
    Column("difficulty", Key),
    PrimaryKeyConstraint("date", "passes"),
)

deal_stock = Table(
    "deal_stock",
    metadata,
    required("passes", Key),
    required("secret", Boolean),
    required("seed", Key),
    required("difficulty", Key),
    required("reserved", Boolean, server_default="false"),  # For those who ask for its difficulty.
    PrimaryKeyConstraint("passes", "secret", "seed"),
)

board_entries = Table(
    "board_entries",
    metadata,
    required("board", BigInteger),
    required("score", BigInteger),  # Lower is better, on every board.
    required("achieved_at", Moment),
    required("audience", SmallInteger),  # The bits of an `Audience`.
    required("player_id", Key),
    Column("game_id", Key),
    Column("due_at", Moment),  # When it lapses, or if it is provisional, stops being so.
    PrimaryKeyConstraint("player_id", "board"),
    partial("board_entries_due", "due_at", where="due_at IS NOT NULL"),
    Index("board_entries_in_order", "board", "audience", "score", "achieved_at"),
)

clubs = Table(
    "clubs",
    metadata,
    required("created_at", Moment),
    Column("id", Key, primary_key=True),
    required("invite", Key, unique=True),
    required("name", Text),
    required("scoring_hosts", Key, server_default="members"),
    required("name_locked", Boolean, server_default="false"),
    required("suspended", Boolean, server_default="false"),
)

club_members = Table(
    "club_members",
    metadata,
    required("joined_at", Moment),
    required("club_id", Key, ForeignKey("clubs.id", ondelete="CASCADE")),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("role", Key),
    PrimaryKeyConstraint("club_id", "player_id"),
    Index("club_members_by_player", "player_id"),
)

club_bars = Table(
    "club_bars",
    metadata,
    required("at", Moment),
    required("club_id", Key, ForeignKey("clubs.id", ondelete="CASCADE")),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    PrimaryKeyConstraint("club_id", "player_id"),
    Index("club_bars_by_player", "player_id"),
)

# What each game in a club's races scored, where that was more than nothing.
club_scores = Table(
    "club_scores",
    metadata,
    required("at", Moment),
    required("points", SmallInteger),
    Column("game_id", Key, primary_key=True),
    required("club_id", Key, ForeignKey("clubs.id", ondelete="CASCADE")),
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    required("passes", Key),
    Index("club_scores_by_club", "club_id"),
    Index("club_scores_by_player", "player_id", "at"),
)

reports = Table(
    "reports",
    metadata,
    required("created_at", Moment),
    required("resolved", Boolean, server_default="false"),
    Column("id", Key, primary_key=True),
    Column("by_id", Key, ForeignKey("players.id", ondelete="SET NULL")),  # Null once deleted.
    required("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),
    Column("game_id", Key),
    required("name", Text),  # The player's, when they were reported.
    required("complaint", Text),
    Index("reports_by_reporter", "by_id"),
    Index("reports_by_player", "player_id"),
)

operators = Table(
    "operators",
    metadata,
    required("created_at", Moment),
    required("link_expires_at", Moment),
    Column("signed_in_at", Moment),
    Column("id", Key, primary_key=True),
    required("name", Text),
    required("link_digest", LargeBinary, unique=True),
    Column("digest", LargeBinary, unique=True),  # Of the token. Null until the link is used.
)

operator_actions = Table(
    "operator_actions",
    metadata,
    required("at", Moment),
    Column("number", Integer, Identity(), primary_key=True),
    Column("undoes", Integer),
    required("command", Key),
    required("subject", Key),
    required("subject_id", Key),
    Column("player_id", Key, ForeignKey("players.id", ondelete="CASCADE")),  # It goes with them.
    required("before", JSONB),
    required("after", JSONB),
    Column("note", Text),
    Column("operator_name", Text),
    Column("operator_id", Key),  # Null for a command. It outlasts its row of `operators`.
    Index("operator_actions_by_player", "player_id"),
    partial("operator_actions_by_undone", "undoes", where="undoes IS NOT NULL"),
)
