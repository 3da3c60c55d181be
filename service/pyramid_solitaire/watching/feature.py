from pyramid_solitaire.events.log import EventLog
from pyramid_solitaire.friends.online import Online
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.races.invitations import Invitations
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.store.upgrade_gate import UpgradeGate
from pyramid_solitaire.watching.events import EventWatches
from pyramid_solitaire.watching.games import GameWatches
from pyramid_solitaire.watching.races import RaceWatches
from pyramid_solitaire.watching.tables import TableWatches
from pyramid_solitaire.watching.tokens import TokenWatches
from pyramid_solitaire.wiring import Feature, Job, Services


def wire(services: Services) -> Feature:
    feed, clock = services[Feed], services.clock
    games = GameWatches(services[GameStore], services[Sessions], feed, clock)
    races = RaceWatches(services.database, services[RaceStore], services[Presence], feed, clock)
    tokens = TokenWatches(services[Tokens], feed)
    tables = TableWatches(services[GameStore])
    events = EventWatches(
        services[EventLog], services[Invitations], services[Online], services[UpgradeGate], feed
    )
    return Feature(
        parts={
            "game_watches": games,
            "race_watches": races,
            "table_watches": tables,
            "event_watches": events,
            "token_watches": tokens,
        },
        jobs=[
            Job(races.push, 0.01),
            Job(games.refresher.follow_marks, 0.05),
            Job(races.refresher.follow_marks, 0.05),
            Job(races.presence_changes.follow_marks, 0.05),
            Job(tables.refresher.follow_marks, 0.5),
            Job(events.refresher.follow_marks, 0.05),
            Job(games.reconcile, 2),
            Job(tables.reconcile, 2),
            Job(events.reconcile, 2),
            Job(races.reconcile, 2),
            Job(tokens.reconcile, 2),
        ],
    )
