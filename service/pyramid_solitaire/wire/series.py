"""A race and its rematches, with a running score."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import Elapsed, Level, RaceCode, RacerType, about
from pyramid_solitaire.wire.players import Player

SeriesCode = Annotated[RaceCode, about("The code of the series' first race.")]
Rounds = Annotated[int | None, about("The rounds of the series; null if it is open-ended.", 5)]
LatestCode = Annotated[RaceCode, about("The series' newest round that was not cancelled.")]
Title = Annotated[str | None, about("What the host calls it.", "Friday night")]


class SeriesRound(Struct, frozen=True, gc=False):
    """A race's place in its series."""

    code: SeriesCode
    round: Annotated[int, about("Counts from 1.", 2)]
    rounds: Rounds
    latest_code: LatestCode


class Standing(Struct):
    """A player's score over the finished rounds."""

    rank: Annotated[int, about("By `points`, `wins`, `cleared`, then time. Equals share one.", 1)]
    player: Player
    points: Annotated[int, about("The sum of `by_round`.", 9)]
    wins: Annotated[int, about("Rounds in which they came first, with a card cleared.", 1)]
    by_round: Annotated[
        list[int | None],
        about("Points for each of `race_codes`; null if they missed it, or it has not finished."),
    ]
    cleared: Annotated[int, about("Pyramid cards removed, in all those rounds.", 45)]
    elapsed_ms: Annotated[Elapsed, about("The sum of those games' times.")]
    racer_type: RacerType = "player"
    level: Level | None = None


class Series(Struct):
    """A race and its rematches."""

    code: SeriesCode
    title: Title
    rounds: Rounds
    latest_code: LatestCode
    finished: Annotated[bool, about("The last round is over, so the standings are final.")]
    race_codes: Annotated[list[RaceCode], about("The rounds in order, less cancelled ones.")]
    standings: Annotated[list[Standing], about("Everyone with a finished round, best first.")]
