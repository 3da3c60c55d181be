from pyramid_solitaire.moderation.actions import erase_actions
from pyramid_solitaire.moderation.reports import Reports
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.wiring import Feature, Handler, Services


def wire(services: Services) -> Feature:
    reports = Reports(services.database, services[RandomIds], services.clock)
    return Feature(
        parts={"reports": reports},
        handlers=[Handler(PlayerErased, reports.erase), Handler(PlayerErased, erase_actions)],
        export=reports.export,
    )
