"""The result of an ended game, for statistics and leaderboards, and how results rank."""

import datetime

from msgspec import Struct

from pyramid_solitaire.computer.field import play_field
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kind
from pyramid_solitaire.rules import PLACES, Passes


class Outcome(Struct, frozen=True, kw_only=True):
    """Holds no cards, so it can be read from a row without replaying the game."""

    game_id: str
    player_id: str
    kind: Kind
    passes: Passes
    seed: str | None
    date: datetime.date | None
    secret: bool
    in_race: bool
    assisted: bool
    first_attempt: bool
    cleared: int
    moves: int
    elapsed_ms: int
    at: datetime.datetime
    offline: bool = False
    timed_out: bool = False
    held: bool = False
    club_only: bool = False
    """Played in a club's race."""
    beaten: int | None = None
    ranked_streak: int = 0
    skill: int | None = None
    """This and `ranked_streak` are the player's after the game. `Totals.add_to` fills them in."""

    @classmethod
    def of(cls, game: Game) -> "Outcome":
        assert game.finished_at
        return cls(
            game_id=game.id,
            player_id=game.player_id,
            kind=game.kind,
            passes=game.passes,
            seed=game.seed,
            date=game.date,
            secret=game.secret,
            in_race=game.in_race,
            assisted=game.assisted,
            first_attempt=game.first_attempt,
            cleared=game.position.cleared,
            moves=game.moves,
            elapsed_ms=game.elapsed_ms,
            at=game.finished_at,
            offline=game.offline,
            timed_out=game.end_reason == "timeout",
            held=game.held,
            beaten=game.beaten,
        )

    @property
    def won(self) -> bool:
        return self.cleared == PLACES

    @property
    def ranked_win(self) -> bool:
        return self.kind.ranked and self.won

    @property
    def finishing_order(self) -> int:
        return finishing_order(self.cleared, self.elapsed_ms, self.moves)


def finishing_order(cleared: int, elapsed_ms: int, moves: int) -> int:
    """A sort key: most cards cleared, then least time, then fewest moves. Boards store it."""
    return (PLACES - cleared) << 56 | elapsed_ms << 16 | moves


def count_beaten(game: Game) -> int:
    """How many of the computer's field rank below an ended game. Clearing nothing beats none."""
    if not game.position.cleared:
        return 0
    own = finishing_order(game.position.cleared, game.elapsed_ms, game.moves)
    return sum(own < finishing_order(*result) for result in play_field(game.deck, game.passes))


def cards_cleared(order: int) -> int:
    return PLACES - (order >> 56)
