"""The services that guards, pages and sockets use. A REST handler declares its own."""

from typing import Protocol

from pyramid_solitaire.api.authentication import Authenticator
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.api.pictures.reading import PublicViews
from pyramid_solitaire.api.pushes.events import EventWatches
from pyramid_solitaire.api.pushes.games import GameWatches
from pyramid_solitaire.api.pushes.races import RaceWatches
from pyramid_solitaire.api.pushes.tables import TableWatches
from pyramid_solitaire.api.pushes.tokens import TokenWatches
from pyramid_solitaire.api.site import Site
from pyramid_solitaire.clubs.reader import ClubReader
from pyramid_solitaire.games.play.dealer import Dealer
from pyramid_solitaire.games.play.referee import Referee
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.redis.cache import Cache
from pyramid_solitaire.moderation.access import OperatorAccess
from pyramid_solitaire.moderation.operator import Operator
from pyramid_solitaire.players.app_requests import AppRequests
from pyramid_solitaire.players.device_cookies import DeviceCookies
from pyramid_solitaire.players.idempotency import IdempotencyKeys
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.settings import Settings


class Services(Protocol):
    settings: Settings
    site: Site
    clock: ServiceClock
    database: Database
    cache: Cache
    limiter: Limiter
    authenticator: Authenticator
    operator_access: OperatorAccess
    operator: Operator
    device_cookies: DeviceCookies
    app_requests: AppRequests
    idempotency_keys: IdempotencyKeys
    club_reader: ClubReader
    public_views: PublicViews
    sessions: Sessions
    referee: Referee
    dealer: Dealer
    presence: Presence
    game_watches: GameWatches
    race_watches: RaceWatches
    table_watches: TableWatches
    event_watches: EventWatches
    token_watches: TokenWatches
