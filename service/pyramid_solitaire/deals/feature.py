from functools import partial

from pyramid_solitaire.deals.house import House
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.deals.supply import SHELVES, DealSupply
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.wiring import Feature, Job, Services

_PATIENCE_S = 120
_LULL_WAIT_S = 0.01
"""Less than a search takes, so that a worker that is always full still gets its deals."""


def wire(services: Services) -> Feature:
    pool, settings = services[SolverPool], services.settings
    # Processes of their own, with room for each shelf's searchers, the house and a refill.
    processes = settings.solver_processes
    dealing = SolverPool(processes, (len(SHELVES) + 1) * processes, _PATIENCE_S, _LULL_WAIT_S)
    supply = DealSupply(services.database, services[RandomIds], dealing, settings.deal_stock)
    return Feature(
        parts={"supply": supply, "house": House(dealing), "verdicts": Verdicts(pool)},
        jobs=[Job(partial(supply.refill, pool), 0.25)],
        close=dealing.close,
    )
