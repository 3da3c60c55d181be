"""The kinds of game and the boards that a service has."""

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
        """The keywords that requests may use and the documents list: by set, each one's meaning."""
        asked_for = [kind for kind in self.kinds if kind.deal_source is not DealSource.RACE]
        return {
            "kinds": {kind.name: kind.__doc__ or "" for kind in self.kinds},
            "dealt_kinds": {kind.name: kind.__doc__ or "" for kind in asked_for},
            "formats": {name: each.description for name, each in FORMATS.items()},
            "asked_formats": {
                name: each.description for name, each in FORMATS.items() if not each.is_matchmade
            },
            "boards": {board.name: _describe(board) for board in self.boards},
        }


def _describe(board: Board[Any]) -> str:
    names = [f"`{name}`" for name in board.scope.parameters]
    takes = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"{board.description} Takes {takes}." if takes else board.description


CATALOGUE = Catalogue(KINDS, BOARDS)
