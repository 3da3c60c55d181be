"""Everything that routes and sockets call. `bootstrap` puts it together."""

from dataclasses import dataclass

from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.daily.dailies import Dailies
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.games.history import History
from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards.reading import Leaderboards
from pyramid_solitaire.play.dealer import Dealer
from pyramid_solitaire.play.hints import Hints
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.players.erasure import Eraser
from pyramid_solitaire.players.export import Exporter
from pyramid_solitaire.players.roster import Roster
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.profiles.changes import Profiles
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.stats.reading import Statistics
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.upkeep import Upkeep
from pyramid_solitaire.watching.games import GameWatches
from pyramid_solitaire.watching.races import RaceWatches
from pyramid_solitaire.watching.tokens import TokenWatches


@dataclass(frozen=True, kw_only=True)
class Services:
    public_url: str | None
    clock: Clock
    database: Database
    cache: Cache
    limiter: Limiter
    roster: Roster
    tokens: Tokens
    exporter: Exporter
    eraser: Eraser
    games: GameStore
    dealer: Dealer
    referee: Referee
    hints: Hints
    replays: Replays
    verdicts: Verdicts
    dailies: Dailies
    lobbies: Lobbies
    races: RaceReader
    presence: Presence
    leaderboards: Leaderboards
    game_watches: GameWatches
    race_watches: RaceWatches
    token_watches: TokenWatches
    upkeep: Upkeep
    profiles: Profiles
    statistics: Statistics
    history: History
