from pyramid_solitaire.daily.dailies import Dailies
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.games.contests import Contests
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.writer import MoveWriter
from pyramid_solitaire.play.dealer import Dealer
from pyramid_solitaire.play.hints import Hints
from pyramid_solitaire.play.imports import Importer
from pyramid_solitaire.play.referee import Referee
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.store import tables
from pyramid_solitaire.store.deadlines import Deadline
from pyramid_solitaire.wiring import Feature, Services


def wire(services: Services) -> Feature:
    database, games, clock = services.database, services[GameStore], services.clock
    referee = Referee(
        database,
        games,
        services[Sessions],
        services[MoveWriter],
        services[Endings],
        services[Contests],
        clock,
    )
    dealer = Dealer(
        database,
        services[Kinds],
        games,
        services[DealSupply],
        services[Dailies],
        referee,
        services[RandomIds],
        clock,
    )
    hints = Hints(games, referee, services[SolverPool], clock.agreed)
    importer = Importer(database, games, services[Endings], clock)
    return Feature(
        parts={"referee": referee, "dealer": dealer, "hints": hints, "importer": importer},
        deadlines=[Deadline(tables.games.c.id, tables.games.c.due_at, referee.meet_deadline)],
    )
