"""The types that define a board. The boards themselves are in `definitions`."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from operator import neg, pos
from typing import Any, Generic, NamedTuple, TypeVar

from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome, cards_cleared
from pyramid_solitaire.games.queries import past_outcomes
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.leaderboards.club_points import ClubPoints, past_club_points
from pyramid_solitaire.leaderboards.entries import Audience, BoardEntry, Merge, keep_best
from pyramid_solitaire.leaderboards.scopes import ALL_TIME, Scope
from pyramid_solitaire.leaderboards.stats.store import Rating, read_ratings
from pyramid_solitaire.leaderboards.stats.totals import with_totals
from pyramid_solitaire.rules import Passes

Result = TypeVar("Result", bound=Outcome | Rating | ClubPoints)


class Order(NamedTuple):
    """Converts between a board's values and its stored scores. The lowest score ranks first."""

    score_of: Callable[[int], int]
    value_of: Callable[[int], int]


LOWEST = Order(pos, pos)
HIGHEST = Order(neg, neg)
MOST_CLEARED = Order(pos, cards_cleared)
"""Ranks by `finishing_order`, and shows the cards cleared."""


@dataclass(frozen=True)
class Source(Generic[Result]):
    """A type of result that boards rank: games, ratings or club points."""

    history: Callable[[Queries, Kinds, Sequence[str]], Awaitable[Iterable[Result]]]
    """Reads all of these players' results, oldest first, to rebuild the boards."""


async def _games(queries: Queries, kinds: Kinds, player_ids: Sequence[str]) -> Iterable[Outcome]:
    return with_totals(await past_outcomes(queries, kinds, player_ids))


GAMES = Source(_games)
"""Each game that counts, once: when it ends, or when its race finishes."""
RATINGS: Source[Rating] = Source(lambda queries, _, player_ids: read_ratings(queries, player_ids))
CLUB_POINTS: Source[ClubPoints] = Source(
    lambda queries, _, player_ids: past_club_points(queries, player_ids)
)


@dataclass(frozen=True)
class Board(Generic[Result]):
    """Defines one ranking for each pass mode and scope key, with at most one entry a player."""

    name: str
    """Hashed into `board_id`, so it must never change."""
    description: str
    _: KW_ONLY
    source: Source[Result]
    value: Callable[[Result], int | None]
    """Returns None for a result that does not count on this board."""
    order: Order
    scope: Scope[Result] = ALL_TIME
    keep: Merge = keep_best
    """Combines a player's stored entry with a new one."""
    shows_game: bool = False
    """Whether an entry stands for one game, and so has a replay."""
    lifetime: timedelta | None = None
    """If set, an entry lapses this long after its result."""

    def entries_for(self, result: Result) -> Iterator[BoardEntry]:
        if (value := self.value(result)) is None:
            return
        game_id = result.game_id if self.shows_game and isinstance(result, Outcome) else None
        due_at = result.at + self.lifetime if self.lifetime else None
        restriction: int = Audience.PEOPLE
        if isinstance(result, Outcome | Rating) and result.club_only:
            restriction = Audience.CLUB
        if isinstance(result, Rating) and result.experience.is_provisional(result.at):
            restriction |= Audience.PROVISIONAL
            due_at = result.experience.established_at
        score = self.order.score_of(value)
        for key in self.scope.keys(result):
            board = board_id(result.passes, self.name, key)
            yield BoardEntry(
                result.player_id, board, score, result.at, game_id, due_at, restriction
            )


class Boards(dict[str, Board[Any]]):
    """A service's boards, by name."""

    def __init__(self, boards: Iterable[Board[Any]]) -> None:
        super().__init__((board.name, board) for board in boards)


@lru_cache(maxsize=1024)
def board_id(passes: Passes, name: str, key: str = "all") -> int:
    """The 64-bit id that entries store for their board. This hash must never change."""
    return int.from_bytes(sha256(f"{passes}/{name}/{key}".encode()).digest()[:8], signed=True)
