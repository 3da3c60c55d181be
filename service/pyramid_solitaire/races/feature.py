from pyramid_solitaire.clock import ClockSet
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.games.contests import Contests
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.races.editing import RaceEditor, RaceFinished
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.ratings import rate_races
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.races.retiming import retime_races
from pyramid_solitaire.races.store import HAS_A_SEAT, RaceStore
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.deadlines import Deadline
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.store.tables import races
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    database, ids, clock = services.database, services[RandomIds], services.clock.agreed
    store = RaceStore(database, services[Feed])
    presence = Presence(services[Cache], services.clock, services.worker_id)
    editor = RaceEditor(
        database, store, services[GameStore], services[Endings], services.features, ids, clock
    )
    lobbies = Lobbies(
        database, store, editor, presence, services[DealSupply], services[Verdicts], ids, clock
    )
    reader = RaceReader(database, store, presence, clock)
    return Feature(
        parts={
            "race_store": store,
            "presence": presence,
            "lobbies": lobbies,
            "races": reader,
            "contests": Contests(editor.lock_contest),
        },
        jobs=[Job(store.reads.run, 0), Job(presence.reads.run, 0)],
        deadlines=[Deadline(races.c.code, races.c.due_at, lobbies.meet_deadline)],
        handlers=[Handler(RaceFinished, rate_races), Handler(ClockSet, retime_races)],
        export=reader.export,
        before_erasure=lobbies.leave_all,
        keeps_player=HAS_A_SEAT,
    )
