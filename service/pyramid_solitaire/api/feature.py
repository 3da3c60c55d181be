from pyramid_solitaire.api.callers import Callers
from pyramid_solitaire.api.limits import Limiter
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.wiring import Feature, Services


def wire(services: Services) -> Feature:
    return Feature(parts={"callers": Callers(services[Tokens], services[Limiter])})
