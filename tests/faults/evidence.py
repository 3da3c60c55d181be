"""What the checker is given once a run is over: the stored rows, and what the API makes of them."""

from dataclasses import dataclass
from datetime import UTC, datetime

from pyramid_solitaire.infra.postgres.primary import connect_to_primary
from tests.faults.history import History
from tests.faults.replay import facts_from, replay_all
from tests.faults.rest import Rest
from tests.oracle.boards import boards, listed, standing_boards
from tests.oracle.series import all_series

# A second finish would overwrite the first, so Postgres is asked to note each one.
_NOTE_FINISHES = """
    CREATE TABLE finishes (code text);
    CREATE FUNCTION note_finish() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN INSERT INTO finishes VALUES (NEW.code); RETURN NULL; END';
    CREATE TRIGGER note_finish AFTER UPDATE ON races FOR EACH ROW
        WHEN (OLD.finished_at IS DISTINCT FROM NEW.finished_at) EXECUTE FUNCTION note_finish();
"""
_TABLES = (
    "players",
    "games",
    "races",
    "rooms",
    "series",
    "entries",
    "events",
    "finishes",
    "outages",
)
_PAGE = 20


@dataclass
class Evidence:
    history: History
    now: datetime
    rows: dict[str, list[dict]]
    stats: dict[str, dict]
    boards: dict[tuple, list[dict]]
    """Every page of each board, by the board and its audience."""
    series: dict[str, dict]
    log: str = ""
    workers_killed: frozenset[int] = frozenset()


async def note_finishes(cluster):
    connection = await connect_to_primary(cluster.database_url)
    try:
        await connection.execute(_NOTE_FINISHES)
    finally:
        await connection.close()


async def gather_evidence(world):
    connection = await connect_to_primary(world.cluster.database_url)
    try:
        async with connection.transaction(isolation="repeatable_read"):
            rows = {
                table: [dict(row) for row in await connection.fetch(f"SELECT * FROM {table}")]
                for table in _TABLES
            }
    finally:
        await connection.close()
    evidence = Evidence(world.history, datetime.now(UTC), rows, {}, {}, {})
    stored = {row["id"] for row in rows["players"]}
    tokens = {one: token for one, token in world.history.tokens.items() if one in stored}
    async with Rest(world) as rest:
        for player_id, rest.token in tokens.items():
            evidence.stats[player_id] = await rest.get("/me/stats")
        games, _ = replay_all(rows["games"])
        facts = facts_from(rows, games, evidence.now)
        for rounds in all_series(facts):
            evidence.series[rounds[0].code] = await rest.get(f"/series/{rounds[-1].code}")
        for view, entries in expected_views(facts).items():
            # The viewer is the last on the board, whose rank depends on every other entry.
            rest.token = tokens[entries[-1].player_id] if entries else None
            evidence.boards[view] = await _read_pages(rest, *view)
    return evidence


def expected_views(facts):
    """The entries, by board and audience. Deals' boards are many, so each is read only once."""
    every_board = {board: [] for board in standing_boards(facts.today)} | boards(facts)
    return {
        (board, audience): listed(facts, entries, audience)
        for board, entries in every_board.items()
        for audience in (["all"] if board.name == "deal" else ["all", "bots", "people"])
        if not board.club_id or listed(facts, entries, audience)  # It takes a member to read one.
    }


async def _read_pages(rest, board, audience):
    period = board.period != "all" and board.period
    given = {
        "board": board.name,
        "period": period,
        "date": board.first_day,
        "seed": board.seed,
        "club": board.club_id,
    }
    query = {name: value for name, value in given.items() if value} | {"players": audience}
    path = f"/leaderboards/{board.passes}"
    pages = [await rest.get(path, limit=_PAGE, **query)]
    while cursor := pages[-1]["next"]:
        pages.append(await rest.get(path, limit=_PAGE, cursor=cursor, **query))
    return pages
