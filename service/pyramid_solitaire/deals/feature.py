from functools import partial

from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.wiring import Feature, Job, Services


def wire(services: Services) -> Feature:
    pool, settings = services[SolverPool], services.settings
    supply = DealSupply(
        services.database, services[RandomIds], settings.solver_processes, settings.deal_stock
    )
    return Feature(
        parts={"supply": supply, "verdicts": Verdicts(pool)},
        jobs=[Job(partial(supply.refill, pool), 0.25)],
        close=supply.close,
    )
