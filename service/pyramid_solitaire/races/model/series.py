"""A series: consecutive rounds in a room, and their running score."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

MAX_ROUNDS = 100
"""Even an open-ended series finishes then, which bounds the size of its standings."""


class Series(Struct, frozen=True, gc=False):
    code: str
    """The code of its first race."""
    race_codes: tuple[str, ...]
    """Its rounds in order. A cancelled race is not a round."""
    closed: bool = False
    """The host has made its latest round the last."""

    def with_round(self, code: str) -> "Series":
        return replace(self, race_codes=(*self.race_codes, code))

    def without_round(self, code: str) -> "Series":
        return replace(self, race_codes=tuple(each for each in self.race_codes if each != code))


class Score(NamedTuple):
    """What one racer adds to the standings in one round."""

    racer_id: str
    rank: int
    points: int
    cleared: int
    elapsed_ms: int

    @property
    def is_win(self) -> bool:
        return self.rank == 1 and self.cleared > 0


class Standing(NamedTuple):
    """One racer's scores, added up over the finished rounds."""

    racer_id: str
    name: str
    bot: bool
    level: int | None
    """Set for a computer rival."""
    rounds: Sequence[int]
    """The numbers of the rounds that the racer played."""
    points_by_round: Sequence[int]
    """One for each of `rounds`."""
    first_rank: int
    wins: int
    cleared: int
    elapsed_ms: int

    @property
    def points(self) -> int:
        return sum(self.points_by_round)


def points_for(*, cleared: int, won: bool, ranked_below: int) -> int:
    return 1 + ranked_below + 2 * won if cleared else 0


def ranked(standings: Iterable[Standing]) -> list[tuple[int, Standing]]:
    """Best first, each with its rank. Equals share a rank, and whoever scored first leads."""
    ranks: dict[tuple[int, ...], int] = {}
    in_order = sorted(standings, key=lambda each: (_merit(each), each.rounds[0], each.first_rank))
    return [(ranks.setdefault(_merit(each), at), each) for at, each in enumerate(in_order, 1)]


def _merit(standing: Standing) -> tuple[int, ...]:
    return -standing.points, -standing.wins, -standing.cleared, standing.elapsed_ms
