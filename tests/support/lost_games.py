"""Lost one-pass games whose analyses are known."""

from typing import NamedTuple


class LostGame(NamedTuple):
    seed: str
    line: str

    @property
    def moves(self):
        words = (word.partition("*") for word in self.line.split())
        return [move for move, _, times in words for _ in range(int(times or 1))]

    def play(self, player):
        """Plays it through the API, and returns the ended game."""
        game = player.post("/games", 201, seed=self.seed, passes="1")
        return player.resign(player.play(game, self.moves))


FATAL_SLIP = LostGame(
    "r78y827",
    "2D+JS KS draw 2S+JC draw*5 5H+8D KC 4S+9D AS+QC KD draw*3 4C+9H 3D+TH draw*2 AC+QD draw*9 "
    "KH draw*2 3C+TS draw*2",
)
"""Move 12 loses in every order of the stock, though the chance was small before it."""

EARLY_SLIP = LostGame(
    "wtjraxc",
    "5D+8S 2S+JD draw*2 4H+9H 5S+8H 3C+TD AC+QC draw 2C+JS 3S+TH 6H+7D KH draw*6 4S+9C 5H+8C "
    "draw 2D+JH draw*7 KD draw*4",
)
"""Move 4 lowers the chance, but the game can be won until move 27."""
