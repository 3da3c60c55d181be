"""The parts of the service that a socket uses."""

from dataclasses import dataclass, fields
from typing import Self

from pyramid_solitaire.api.callers import Callers
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.play.dealer import Dealer
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.watching.events import EventWatches
from pyramid_solitaire.watching.games import GameWatches
from pyramid_solitaire.watching.races import RaceWatches
from pyramid_solitaire.watching.tables import TableWatches
from pyramid_solitaire.watching.tokens import TokenWatches


@dataclass(frozen=True, slots=True)
class SocketParts:
    limiter: Limiter
    clock: Clock
    callers: Callers
    referee: Referee
    dealer: Dealer
    presence: Presence
    game_watches: GameWatches
    race_watches: RaceWatches
    table_watches: TableWatches
    event_watches: EventWatches
    token_watches: TokenWatches

    @classmethod
    def of(cls, services: object) -> Self:
        """Takes each part from the attribute of the same name."""
        return cls(*(getattr(services, field.name) for field in fields(cls)))
