"""What is measured. A script yields each call to be metered, and is sent back its answer.

`world.player()` is a new guest on an empty service, and the heavy player on the filled history.
"""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.speed.routes.scenarios import admin, clubs, commands, games, players, races, sockets


class Scenario(NamedTuple):
    script: Callable
    share: float = 0.15
    """Of the most copies that are played at once."""
    total: str = ""
    """What the sum of its lines is called, if that is of interest."""
    once: bool = False
    """One copy, in one round, with no warm-up: it is slow, or cannot be repeated."""


SCENARIOS = {
    "race": Scenario(races.race_of_four, share=0.4, total="A race of four"),
    "mix": Scenario(games.mix, share=1, total="The mix"),
    "move": Scenario(games.move, share=1),
    "games": Scenario(games.solo),
    "solver": Scenario(games.solver, share=0.03),
    "lobby": Scenario(races.lobby),
    "party": Scenario(races.party),
    "account": Scenario(players.account),
    "apps": Scenario(players.apps),
    "passkeys": Scenario(players.passkeys),
    "community": Scenario(players.community),
    "clubs": Scenario(clubs.club),
    "socket": Scenario(sockets.messages),
    "pictures": Scenario(races.pictures, once=True),
    "moderation": Scenario(commands.moderation, once=True),
    "console": Scenario(admin.console, once=True),
    "upkeep": Scenario(commands.upkeep, once=True),
    "farewell": Scenario(players.farewell, once=True),  # Last, since it deletes the heavy player.
}
