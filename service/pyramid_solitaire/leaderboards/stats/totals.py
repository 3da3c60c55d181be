"""A player's running totals in one pass mode, and what a game adds. Nothing here does I/O."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.rules import Passes

SKILL_GAMES = 20


class Totals(Struct, frozen=True):
    won: int = 0
    lost: int = 0
    streak: int = 0
    best_streak: int = 0
    ranked_streak: int = 0
    best_time_ms: int | None = None
    fewest_moves: int | None = None
    recent_beaten: bytes = b""
    """Of the ranked games that make up the skill score, oldest first."""

    @property
    def skill(self) -> int | None:
        return sum(self.recent_beaten) if self.recent_beaten else None

    def after(self, game: Outcome) -> "Totals":
        totals = self._with_result(game)
        if game.beaten is None or game.held:
            return totals
        return replace(
            totals,
            ranked_streak=self.ranked_streak + 1 if game.won else 0,
            recent_beaten=bytes([*self.recent_beaten, game.beaten])[-SKILL_GAMES:],
        )

    def add_to(self, game: Outcome) -> Outcome:
        """Returns the game that led to these totals, with those that boards rank filled in."""
        return replace(game, ranked_streak=self.ranked_streak, skill=self.skill)

    def _with_result(self, game: Outcome) -> "Totals":
        if game.offline:
            return replace(self, won=self.won + game.won, lost=self.lost + (not game.won))
        if not game.won:
            return replace(self, lost=self.lost + 1, streak=0)
        streak = self.streak + (not game.assisted)
        totals = replace(
            self, won=self.won + 1, streak=streak, best_streak=max(self.best_streak, streak)
        )
        if not game.first_attempt:
            return totals
        return replace(
            totals,
            best_time_ms=_minimum(self.best_time_ms, game.elapsed_ms),
            fewest_moves=_minimum(self.fewest_moves, game.moves),
        )


def with_totals(history: Iterable[Outcome]) -> Iterator[Outcome]:
    """Fills in each game's `ranked_streak` and `skill`. Takes whole histories, oldest first."""
    totals: dict[tuple[str, Passes], Totals] = defaultdict(Totals)
    for game in history:
        key = game.player_id, game.passes
        totals[key] = totals[key].after(game)
        yield totals[key].add_to(game)


def _minimum(record: int | None, new: int) -> int:
    return new if record is None else min(record, new)
