"""Tells the races that an outage has interrupted, so that none goes on saying that it is rated.

The ratings ask again at the finish, so a race that is missed here still ends unrated.
"""

from datetime import datetime

import structlog
from sqlalchemy import bindparam, func, select

from pyramid_solitaire.infra.outages import OUTAGE_THRESHOLD
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.races.editing import RaceEditor

log = structlog.get_logger()

_from = func.greatest(games.c.started_at, bindparam("began_at", type_=games.c.started_at.type))
_until = func.least(games.c.expires_at, bindparam("ended_at", type_=games.c.started_at.type))
_INTERRUPTED = (
    select(games.c.race_code)
    .where(games.c.finished_at.is_(None), games.c.race_code.is_not(None))
    .where(_until > _from + OUTAGE_THRESHOLD)
    .distinct()
)


async def unrate_interrupted(editor: RaceEditor, began_at: datetime, ended_at: datetime) -> None:
    found = await editor.database.rows(_INTERRUPTED, began_at=began_at, ended_at=ended_at)
    seconds = round((ended_at - began_at).total_seconds())
    log.warning("the whole service was away", seconds=seconds, races_interrupted=len(found))
    for (code,) in found:
        async with editor.edit(code) as edit:
            if edit.race.rated and not edit.race.over:
                edit.race = edit.race.interrupted()
