"""Marks the races that an outage has interrupted, so that none goes on saying that it is rated.

The finish checks again, so a race that is missed here still ends unrated.
"""

from datetime import datetime

import structlog
from msgspec.structs import replace

from pyramid_solitaire.races.editor import RaceEditor
from pyramid_solitaire.races.model import scoring
from pyramid_solitaire.races.storage import searches

log = structlog.get_logger()


async def unrate_interrupted(editor: RaceEditor, began_at: datetime, ended_at: datetime) -> None:
    codes = await searches.interrupted(editor.database, began_at, ended_at)
    seconds = round((ended_at - began_at).total_seconds())
    log.warning("the whole service was away", seconds=seconds, races_interrupted=len(codes))
    for code in codes:
        async with editor.edit(code) as edit:
            if scoring.is_rated(edit.race) and not edit.race.over:
                edit.race = replace(edit.race, interrupted=True)
