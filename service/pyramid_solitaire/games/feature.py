from pyramid_solitaire.clock import ClockSet
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.history import History
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.games.retiming import retime_games
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import HAS_A_GAME, GameStore
from pyramid_solitaire.games.writer import MoveWriter
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    database, kinds = services.database, services[Kinds]
    sessions = Sessions(services[Cache], services[Feed], kinds)
    store = GameStore(database, sessions, kinds)
    endings = Endings(store, kinds, services.features)
    writer = MoveWriter(database, sessions, endings)
    history = History(store, services.clock)
    return Feature(
        parts={
            "sessions": sessions,
            "games": store,
            "endings": endings,
            "writer": writer,
            "history": history,
            "replays": Replays(database, store, services[SolverPool]),
        },
        jobs=[
            Job(store.additions.run, 0),
            Job(writer.appends.run, 0),
            Job(writer.last_moves.run, 0),
            Job(sessions.share, 0.1),
            Job(sessions.age, 60),
        ],
        handlers=[Handler(ClockSet, retime_games)],
        export=history.export,
        after_erasure=store.delete_solo_games,
        keeps_player=HAS_A_GAME,
    )
