"""Puts off the deadlines of the races that an outage interrupted, and shows them as unrated.

A race that is missed here loses nothing: it looks for outages before anything in it times out.
"""

from datetime import datetime

import structlog

from pyramid_solitaire.races.editor import RaceEditor
from pyramid_solitaire.races.storage import searches

log = structlog.get_logger()


async def resume_races(editor: RaceEditor, began_at: datetime, ended_at: datetime) -> None:
    codes = await searches.being_played(editor.database)
    seconds = round((ended_at - began_at).total_seconds())
    log.warning("the whole service was away", seconds=seconds, races_interrupted=len(codes))
    for code in codes:
        async with editor.edit(code) as edit:
            await edit.allow_for_outages()
