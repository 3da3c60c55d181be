"""What falls due with no request to prompt it. Every worker does this, and they share the rows."""

from dataclasses import dataclass

from pyramid_solitaire.clock import Clock
from pyramid_solitaire.daily.reveal import reveal_past_dailies
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.deadlines import Deadlines
from pyramid_solitaire.store.tables import games, races

_GAMES = Deadlines(games.c.id, games.c.due_at)
_RACES = Deadlines(races.c.code, races.c.due_at)


@dataclass
class Upkeep:
    database: Database
    referee: Referee
    lobbies: Lobbies
    clock: Clock

    async def meet_deadlines(self) -> None:
        await _GAMES.meet(self.database, self.clock(), self.referee.meet_deadline)
        await _RACES.meet(self.database, self.clock(), self.lobbies.meet_deadline)

    async def reveal_dailies(self) -> None:
        await reveal_past_dailies(self.database, self.clock().date())
