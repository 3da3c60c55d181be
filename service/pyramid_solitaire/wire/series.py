"""A race and its rematches, with a running score."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import Elapsed, Level, RaceCode, RacerType, about
from pyramid_solitaire.wire.players import Player

SeriesCode = Annotated[RaceCode, about("The code of the series' first race.")]
Rounds = Annotated[
    int | None, about("The number of rounds, or null if the series is open-ended.", 5)
]
LatestCode = Annotated[RaceCode, about("The series' newest round that was not cancelled.")]
Title = Annotated[str | None, about("The title that the host gave.", "Friday night")]


class SeriesRound(Struct, frozen=True, gc=False):
    """A race's place in its series."""

    code: SeriesCode
    round: Annotated[int, about("The round's number, from 1.", 2)]
    rounds: Rounds
    latest_code: LatestCode


class Standing(Struct):
    """A player's score over the finished rounds."""

    rank: Annotated[int, about("By `points`, `wins`, `cleared`, then time. Ties share a rank.", 1)]
    player: Player
    points: Annotated[int, about("The sum of `by_round`.", 9)]
    wins: Annotated[int, about("Rounds in which the player came first and cleared a card.", 1)]
    by_round: Annotated[
        list[int | None],
        about("Points for each of `race_codes`; null for a missed or unfinished round."),
    ]
    cleared: Annotated[int, about("Pyramid cards removed, over all finished rounds.", 45)]
    elapsed_ms: Annotated[
        Elapsed, about("The total time of the player's games in finished rounds.")
    ]
    racer_type: RacerType = "player"
    level: Level | None = None


class Series(Struct):
    """A race and its rematches."""

    code: SeriesCode
    title: Title
    rounds: Rounds
    latest_code: LatestCode
    finished: Annotated[
        bool, about("Whether the last round is over, so that the standings are final.")
    ]
    race_codes: Annotated[list[RaceCode], about("The rounds in order, without cancelled ones.")]
    standings: Annotated[list[Standing], about("Everyone with a finished round, best first.")]
