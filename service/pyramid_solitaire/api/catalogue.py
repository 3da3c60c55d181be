"""The kinds of game and the leaderboards that a service offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pyramid_solitaire.games.kinds import KINDS, DealSource, Kind
from pyramid_solitaire.leaderboards.board import Board
from pyramid_solitaire.leaderboards.definitions import BOARDS
from pyramid_solitaire.races.model.formats import FORMATS


@dataclass(frozen=True)
class Catalogue:
    kinds: Sequence[Kind]
    boards: Sequence[Board[Any]]

    def __post_init__(self) -> None:
        for names in ([kind.name for kind in self.kinds], [board.name for board in self.boards]):
            if repeated := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"Two definitions have the name {repeated[0]}")

    def choices(self) -> Mapping[str, Mapping[str, str]]:
        """For each set of keywords that requests may use, maps each keyword to its description."""
        requestable = [kind for kind in self.kinds if kind.deal_source is not DealSource.RACE]
        return {
            "kinds": {kind.name: kind.__doc__ or "" for kind in self.kinds},
            "requestable_kinds": {kind.name: kind.__doc__ or "" for kind in requestable},
            "formats": {name: each.description for name, each in FORMATS.items()},
            "requestable_formats": {
                name: each.description for name, each in FORMATS.items() if not each.is_matchmade
            },
            "boards": {board.name: _describe(board) for board in self.boards},
        }


def _describe(board: Board[Any]) -> str:
    names = [f"`{name}`" for name in board.scope.parameters]
    takes = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"{board.description} Takes {takes}." if takes else board.description


CATALOGUE = Catalogue(KINDS, BOARDS)
