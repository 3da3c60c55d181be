"""An entry: one racer in one race."""

from datetime import datetime

from msgspec import Struct

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.outcome import finishing_order
from pyramid_solitaire.games.packing import last_entry_ms
from pyramid_solitaire.leaderboards.stats.racing import Experience
from pyramid_solitaire.races.model.recording import Recording


class Progress(Struct, frozen=True, gc=False):
    """What a race knows of one of its games."""

    game_id: str
    version: int
    cleared: int
    moves: int
    elapsed_ms: int
    end_reason: str | None
    finished_at: datetime | None
    revealed: bool
    last_move_ms: int
    """Since the deal; 0 before the first move."""

    @classmethod
    def of(cls, game: Game) -> "Progress":
        return cls(
            game.id,
            game.version,
            game.position.cleared,
            game.moves,
            game.elapsed_ms,
            game.end_reason,
            game.finished_at,
            game.revealed,
            last_entry_ms(game.log),
        )

    @property
    def order(self) -> tuple[int, float]:
        """Among games on one deal, the lowest is the best."""
        finished = self.finished_at.timestamp() if self.finished_at else float("inf")
        return finishing_order(self.cleared, self.elapsed_ms, self.moves), finished


class Entry(Struct, frozen=True, gc=False):
    """An entry that has a game is never deleted. A racer who goes before the deal leaves none."""

    player_id: str
    name: str
    bot: bool
    joined_at: datetime
    ready: bool = False
    has_left: bool = False
    """After the deal, or from the next round's lobby. The result stays."""
    rating_change: int | None = None
    raced_as_bot: bool | None = None
    """Settled at the deal."""
    unrated_reason: str | None = None
    """Before the finish, only a reason that cannot be worked out from the race alone."""
    wants_people: bool = False
    """In a quick race: the player would rather wait than race the computer."""
    experience: Experience = Experience()
    progress: Progress | None = None
    removed: bool = False
    """The room bars the racer. Their game and its result stand, but not under their name."""
    deal_at: datetime | None = None
    """Asks for a game that starts at this time. Saving the race deals it."""
    recording: Recording | None = None
    """Set only in a `playback.Playback`."""

    @property
    def has_open_game(self) -> bool:
        return self.progress is not None and not self.progress.end_reason

    @property
    def is_person(self) -> bool:
        return not (self.bot if self.raced_as_bot is None else self.raced_as_bot)

    @property
    def was_held(self) -> bool:
        """Releasing the game later changes nothing in its race."""
        return self.unrated_reason == "held"

    @property
    def moved(self) -> bool:
        return bool(self.progress and self.progress.moves)

    @property
    def cleared(self) -> int:
        return self.progress.cleared if self.progress else 0

    def counts_for(self, rival: "Entry") -> bool:
        """People are measured against people, and bots against everyone."""
        return self.is_person or not rival.is_person
