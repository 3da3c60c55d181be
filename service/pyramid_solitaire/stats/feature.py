from functools import partial

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.stats.reading import Statistics
from pyramid_solitaire.stats.store import count_games, erase_stats
from pyramid_solitaire.wiring import Feature, Handler, Services


def wire(services: Services) -> Feature:
    statistics = Statistics(services.database, services[Kinds], services.clock)
    return Feature(
        parts={"statistics": statistics},
        handlers=[
            Handler(GameEnded, partial(count_games, services[Kinds], services.clock)),
            Handler(PlayerErased, erase_stats),
        ],
        export=statistics.export,
    )
