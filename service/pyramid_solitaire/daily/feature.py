from pyramid_solitaire.daily.calendars import Calendars
from pyramid_solitaire.daily.dailies import Dailies
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.wiring import Feature, Job, Services


def wire(services: Services) -> Feature:
    games, supply, ids = services[GameStore], services[DealSupply], services[RandomIds]
    dailies = Dailies(services.database, games, supply, ids, services.clock.agreed)
    return Feature(
        parts={"dailies": dailies, "calendars": Calendars(services.database, services.clock)},
        jobs=[Job(dailies.deal_today, 60), Job(dailies.reveal_past, 1)],
    )
