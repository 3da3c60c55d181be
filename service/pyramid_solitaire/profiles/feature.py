from functools import partial

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.leaderboards.reading import Leaderboards
from pyramid_solitaire.players.name_rules import NameRules
from pyramid_solitaire.profiles.changes import Profiles, mark_quick_winners
from pyramid_solitaire.profiles.reading import ProfileReader
from pyramid_solitaire.wiring import Feature, Handler, Services


def wire(services: Services) -> Feature:
    return Feature(
        parts={
            "profiles": Profiles(services.database, services[NameRules]),
            "profile_reader": ProfileReader(services.database, services[Leaderboards]),
        },
        handlers=[Handler(GameEnded, partial(mark_quick_winners, services.settings.bot_win_s))],
    )
