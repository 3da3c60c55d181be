"""What is going on now: who is here, what they play, and how the stores are."""

from collections import Counter
from datetime import datetime

from msgspec import Struct
from sqlalchemy import func, select, text

from pyramid_solitaire.games.deals import stock
from pyramid_solitaire.games.queries import people_racing
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.last_backup import backup_age_s
from pyramid_solitaire.infra.postgres.schema import (
    entries,
    games,
    installation,
    races,
    reports,
    rooms,
)
from pyramid_solitaire.infra.redis.cache import Cache
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races.storage.searches import IS_UNFINISHED, STATUS
from pyramid_solitaire.races.views.activity import LONGEST_GAME
from pyramid_solitaire.rules import Passes

_MOST_RACES = 50

_POSTGRES = text("""
    SELECT split_part(current_setting('server_version'), ' ', 1),
        pg_database_size(current_database()),
        (SELECT count(*) FROM pg_stat_activity WHERE datname = current_database())
""")
_OPEN_RACES = (
    select(
        races.c.code,
        STATUS.label("status"),
        races.c.passes,
        select(func.count()).where(entries.c.race_code == races.c.code).scalar_subquery(),
        races.c.listed,
        rooms.c.title,
    )
    .join_from(races, rooms)
    .where(IS_UNFINISHED)
    .order_by(races.c.changed_at.desc())
)


class OpenRace(Struct):
    code: str
    status: str
    passes: str
    seated: int
    listed: bool
    title: str | None


class Postgres(Struct):
    version: str
    size_bytes: int
    connections: int


class Redis(Struct):
    version: str
    memory_bytes: int


class Status(Struct):
    online_count: int | None
    """None without Redis."""
    racing_count: int
    open_game_count: int
    race_counts: dict[str, int]
    """By status."""
    races: list[OpenRace]
    """Those that changed last."""
    open_report_count: int
    deals_in_stock: dict[str, int]
    postgres: Postgres
    redis: Redis | None
    backup_age_s: int | None
    """Of the last good backup. None if there was none."""


async def read_status(database: Database, redis_url: str | None, now: datetime) -> Status:
    racing = await people_racing(database, now + LONGEST_GAME)
    online, redis = (
        await _ask_redis(database, redis_url, racing, now) if redis_url else (None, None)
    )
    open_races = [OpenRace(*row) for row in await database.rows(_OPEN_RACES, now=now)]
    stocked = await stock.count(database)
    return Status(
        online,
        len(racing),
        await database.value(select(func.count()).where(games.c.finished_at.is_(None))),
        dict(Counter(race.status for race in open_races)),
        open_races[:_MOST_RACES],
        await database.value(select(func.count()).where(~reports.c.resolved)),
        {
            str(passes): sum(n for category, n in stocked.items() if category.passes == passes)
            for passes in Passes
        },
        Postgres(*(await database.rows(_POSTGRES))[0]),
        redis,
        await backup_age_s(database),
    )


async def _ask_redis(
    database: Database, url: str, racing: set[str], now: datetime
) -> tuple[int | None, Redis | None]:
    cache = Cache(url, await database.value(select(installation.c.cache_key)))
    try:
        if not (info := await cache.call("INFO")):
            return None, None
        online = await Presence(cache, ServiceClock(lambda: now), "operator").count_people(racing)
        return online, Redis(str(info["redis_version"]), info["used_memory"])
    finally:
        await cache.close()
