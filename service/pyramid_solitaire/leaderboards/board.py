"""What the definition of a board is made of."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from hashlib import sha256
from operator import neg, pos
from typing import Any, Generic, NamedTuple, TypeVar

from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome, cards_cleared
from pyramid_solitaire.games.queries import past_outcomes
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.leaderboards.club_points import ClubPoints, past_gains
from pyramid_solitaire.leaderboards.entries import BoardEntry, Keep, keep_best
from pyramid_solitaire.leaderboards.scopes import ALL_TIME, Scope
from pyramid_solitaire.leaderboards.stats.store import Rating, read_ratings
from pyramid_solitaire.leaderboards.stats.totals import with_totals
from pyramid_solitaire.rules import Passes

Fact = TypeVar("Fact", bound=Outcome | Rating | ClubPoints)


class Order(NamedTuple):
    """Between a board's values and its stored scores, of which the lowest always ranks first."""

    score_of: Callable[[int], int]
    shown: Callable[[int], int]


LOWEST = Order(pos, pos)
HIGHEST = Order(neg, neg)
FURTHEST = Order(pos, cards_cleared)
"""For a `finishing_order`, which is shown as the cards cleared."""


@dataclass(frozen=True)
class Source(Generic[Fact]):
    """A sort of fact that boards score."""

    history: Callable[[Queries, Kinds, Sequence[str]], Awaitable[Iterable[Fact]]]
    """All that these players have, oldest first, for a rebuild."""


async def _games(queries: Queries, kinds: Kinds, player_ids: Sequence[str]) -> Iterable[Outcome]:
    return with_totals(await past_outcomes(queries, kinds, player_ids))


GAMES = Source(_games)
"""Each game that counts, once: as it ends, or in a contest as that finishes."""
RATINGS: Source[Rating] = Source(lambda queries, _, player_ids: read_ratings(queries, player_ids))
CLUB_POINTS: Source[ClubPoints] = Source(
    lambda queries, _, player_ids: past_gains(queries, player_ids)
)


@dataclass(frozen=True)
class Board(Generic[Fact]):
    """There is one for each pass mode and each of its scope's keys, with one entry a player."""

    name: str
    """Part of each stored entry's key, so it never changes."""
    description: str
    _: KW_ONLY
    source: Source[Fact]
    value: Callable[[Fact], int | None]
    """None for a fact that does not count here."""
    order: Order
    scope: Scope[Fact] = ALL_TIME
    keep: Keep = keep_best
    shows_game: bool = False
    """Whether an entry stands for one game, and so has a replay."""

    def marks(self, fact: Fact) -> Iterator[BoardEntry]:
        if (value := self.value(fact)) is None:
            return
        game_id = fact.game_id if self.shows_game and isinstance(fact, Outcome) else None
        for key in self.scope.keys(fact):
            board = board_id(fact.passes, self.name, key)
            yield BoardEntry(fact.player_id, board, self.order.score_of(value), fact.at, game_id)


class Boards(dict[str, Board[Any]]):
    """A service's boards, by name."""

    def __init__(self, boards: Iterable[Board[Any]]) -> None:
        super().__init__((board.name, board) for board in boards)


@lru_cache(maxsize=1024)
def board_id(passes: Passes, name: str, key: str = "all") -> int:
    """Eight bytes stand for the board in each entry. They are stored, so this never changes."""
    return int.from_bytes(sha256(f"{passes}/{name}/{key}".encode()).digest()[:8], signed=True)
