from functools import partial

from pyramid_solitaire.background import Background
from pyramid_solitaire.clock import ClockSet
from pyramid_solitaire.clubs.changes import Clubs
from pyramid_solitaire.deals.house import House
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.events.log import EventLog
from pyramid_solitaire.friends.online import Online
from pyramid_solitaire.games.contests import Contests
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.outages.log import Outages
from pyramid_solitaire.players.name_rules import NameRules
from pyramid_solitaire.races.activity import ActivityReader
from pyramid_solitaire.races.dealing import RaceDealer
from pyramid_solitaire.races.editing import RaceEditor, RaceFinished
from pyramid_solitaire.races.host_tools import HostTools
from pyramid_solitaire.races.interruptions import unrate_interrupted
from pyramid_solitaire.races.invitations import Invitations
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.matching import Matchmaker
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.ratings import rate_races
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.races.recording_store import HAS_A_GHOST
from pyramid_solitaire.races.retiming import retime_races
from pyramid_solitaire.races.rounds import Rounds
from pyramid_solitaire.races.series import SeriesReader
from pyramid_solitaire.races.store import RACES_OR_HOSTS, RaceStore
from pyramid_solitaire.races.tables import TableReader
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.deadlines import Deadline
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.store.tables import races
from pyramid_solitaire.store.upgrade_gate import UpgradeGate
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    database, ids, clock = services.database, services[RandomIds], services.clock.agreed
    gate, games, supply = services[UpgradeGate], services[GameStore], services[DealSupply]
    event_log, online = services[EventLog], services[Online]
    store = RaceStore(database, services[Feed], gate)
    presence = Presence(services[Cache], services.clock, services.worker_id)
    editor = RaceEditor(
        database,
        store,
        games,
        services[Endings],
        services.features,
        presence,
        event_log,
        ids,
        clock,
        services.settings.bot_win_s,
    )
    dealer = RaceDealer(database, games, supply, services[Verdicts], services[House], ids)
    lobbies = Lobbies(
        database, store, editor, presence, online, dealer, services[NameRules], ids, clock
    )
    services[Clubs].after_leaving.append(lobbies.follow_club)
    services[Outages].listeners.append(
        lambda *span: services[Background].start(unrate_interrupted(editor, *span))
    )
    invitations = Invitations(database, editor, event_log, gate)
    reader = RaceReader(database, store, presence, clock)
    services[Replays].house_games.append(reader.house_game)
    return Feature(
        parts={
            "race_store": store,
            "presence": presence,
            "lobbies": lobbies,
            "rounds": Rounds(store, editor, lobbies, presence, online, dealer, ids),
            "host_tools": HostTools(store, editor, lobbies, dealer, clock),
            "matchmaker": Matchmaker(
                database, store, editor, lobbies, dealer, presence, ids, clock
            ),
            "activity": ActivityReader(database, store, online, services.clock),
            "invitations": invitations,
            "races": reader,
            "series": SeriesReader(database, store),
            "tables": TableReader(store, games, services.clock),
            "contests": Contests(editor.lock_contest),
        },
        jobs=[Job(store.reads.run, 0), Job(presence.reads.run, 0), Job(invitations.sweep, 600)],
        deadlines=[Deadline(races.c.code, races.c.due_at, lobbies.meet_deadline)],
        handlers=[
            Handler(RaceFinished, partial(rate_races, services[Outages])),
            Handler(ClockSet, retime_races),
        ],
        export=reader.export,
        before_erasure=lobbies.leave_all,
        keeps_player=RACES_OR_HOSTS | HAS_A_GHOST,
    )
