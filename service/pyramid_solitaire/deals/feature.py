from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.wiring import Feature, Job, Services


def wire(services: Services) -> Feature:
    pool = services[SolverPool]
    supply = DealSupply(services.database, pool, services[RandomIds], services.settings.deal_stock)
    return Feature(
        parts={"supply": supply, "verdicts": Verdicts(pool)}, jobs=[Job(supply.refill, 0.25)]
    )
