"""What is going on now: who is here, what they play, and how the stores are."""

from collections import Counter
from datetime import datetime

from sqlalchemy import func, select, text

from pyramid_solitaire import wire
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


async def read_status(
    database: Database, redis_url: str | None, now: datetime
) -> wire.ServiceStatus:
    racing = await people_racing(database, now + LONGEST_GAME)
    online, redis = (
        await _ask_redis(database, redis_url, racing, now) if redis_url else (None, None)
    )
    open_races = [wire.OpenRace(*row) for row in await database.rows(_OPEN_RACES, now=now)]
    stocked = await stock.count(database)
    return wire.ServiceStatus(
        online,
        len(racing),
        await database.value(select(func.count()).where(games.c.finished_at.is_(None))),
        dict(Counter(race.status for race in open_races)),
        open_races[:_MOST_RACES],
        await database.value(select(func.count()).where(~reports.c.resolved)),
        await database.value(select(func.count()).where(games.c.held, ~games.c.voided)),
        {
            str(passes): sum(n for category, n in stocked.items() if category.passes == passes)
            for passes in Passes
        },
        wire.PostgresStatus(*(await database.rows(_POSTGRES))[0]),
        redis,
        await backup_age_s(database),
    )


async def _ask_redis(
    database: Database, url: str, racing: set[str], now: datetime
) -> tuple[int | None, wire.RedisStatus | None]:
    cache = Cache(url, await database.value(select(installation.c.cache_key)))
    try:
        if not (info := await cache.call("INFO")):
            return None, None
        online = await Presence(cache, ServiceClock(lambda: now), "operator").count_people(racing)
        return online, wire.RedisStatus(str(info["redis_version"]), info["used_memory"])
    finally:
        await cache.close()
