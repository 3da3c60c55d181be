"""The kinds of game and the boards that a service has."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Catalogue:
    def choices(self) -> Mapping[str, Mapping[str, str]]:
        """The keywords that requests may use and the documents list: by set, each one's meaning."""
        asked_for = {
            "practice": "Has undo and hints, on a deal that you may choose.",
            "ranked": "A secret, winnable deal that counts for the pass mode's boards.",
            "daily": "The day's secret deal, with one attempt.",
        }
        return {
            "kinds": asked_for | {"race": "Your game in a race."},
            "dealt_kinds": asked_for,
            "boards": {
                "fastest": "Each player's quickest ranked win. Takes `period`.",
                "fewest_moves": "Each player's shortest ranked win. Takes `period`.",
                "wins": "Ranked wins. Takes `period`.",
                "streak": "The longest run of ranked wins.",
                "rating": "The rating from races.",
                "daily": "One day's deal.",
                "deal": "First attempts on one `seed`.",
            },
        }


CATALOGUE = Catalogue()
