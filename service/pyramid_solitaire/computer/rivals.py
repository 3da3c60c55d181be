"""The house's rivals: how well each level plays, and when it moves."""

from collections.abc import Callable, Sequence
from math import inf
from random import Random
from typing import NamedTuple

from pyramid_solitaire.computer.player import Player, Turn
from pyramid_solitaire.computer.tips import GUIDE
from pyramid_solitaire.rules import DRAW, RECYCLE, REMOVALS, Deck, Move, Passes, Position

_BEATS_A_WIN = 100
"""About how many beats a three-pass win takes."""
_MOVES_A_WIN = 68
_FIRST_LOOK = 3
_QUICKEST_TAP_MS = 220
_FORM = 0.1
"""The spread of a rival's pace from one game to the next."""


class Character(NamedTuple):
    face: str
    names: str
    player: Callable[[str, Passes], Player]
    win_s: int
    """How long a three-pass win takes."""
    draw: float
    """Beats for a draw. A plain match takes two."""
    choice: float
    """Beats more for each other match on offer."""
    unevenness: float
    lapses: float = 0
    """The share of moves that come after a long pause."""


def _classic(whim: str, passes: Passes) -> Player:
    return Player(whim, [tip for tip in GUIDE[passes] if tip.classic])


LEVELS = {
    1: Character(
        "tortoise",
        "Dozy Pebble Amble Mossy Dawdle Button Plod",
        lambda whim, _: Player(whim, oversight=0.12),
        win_s=240, draw=0.9, choice=0.3, unevenness=0.3, lapses=0.03,
    ),
    2: Character(
        "camel",
        "Dune Biscuit Humph Sandy Fig Saddle Nomad",
        lambda whim, _: Player(whim),
        win_s=160, draw=1.0, choice=0.3, unevenness=0.2,
    ),
    3: Character(
        "owl",
        "Sage Quill Hoot Ember Dusk Scribe Ponder",
        _classic,
        win_s=105, draw=0.7, choice=1.8, unevenness=0.3,
    ),
    4: Character(
        "cat",
        "Whisker Onyx Pounce Saffron Velvet Cinder Sly",
        Player.guided,
        win_s=70, draw=0.6, choice=0.8, unevenness=0.5, lapses=0.02,
    ),
    5: Character(
        "falcon",
        "Zephyr Talon Comet Dart Gale Flint Arrow",
        Player.strongest,
        win_s=45, draw=0.9, choice=0.9, unevenness=0.2,
    ),
}  # fmt: skip


class Timed(NamedTuple):
    move: Move
    at_ms: int


def names_of(levels: Sequence[int]) -> list[str]:
    """All different, for up to seven rivals."""
    unused = {level: iter(names_at(level)) for level in levels}
    return [next(unused[level]) for level in levels]


def names_at(level: int) -> list[str]:
    character = LEVELS[level]
    return [f"{name} the {character.face.title()}" for name in character.names.split()]


def perform(deck: Deck, passes: Passes, level: int, whim: str) -> list[Timed]:
    """A whole game, until it is won or stuck."""
    character, chance = LEVELS[level], Random(f"pace:{whim}")
    beat_ms = 1000 * character.win_s / _BEATS_A_WIN * chance.lognormvariate(0, _FORM)
    beats: float = _FIRST_LOOK
    timed = []
    for turn in character.player(whim, passes).play(Position.deal(deck, passes)):
        pause = _beats(turn, character) * chance.lognormvariate(0, character.unevenness)
        beats += max(pause, _QUICKEST_TAP_MS / beat_ms)
        if chance.random() < character.lapses:
            beats += chance.uniform(3, 6)
        timed.append(Timed(turn.move, round(beats * beat_ms)))
    return timed


def levels_around(move_ms: float | None) -> tuple[int, int]:
    """The two levels whose pace is nearest to this one. A newcomer gets the first two."""
    win_s = _MOVES_A_WIN * move_ms / 1000 if move_ms else inf
    slower = max((level for level in LEVELS if LEVELS[level].win_s >= win_s), default=1)
    slower = min(slower, max(LEVELS) - 1)
    return slower, slower + 1


def _beats(turn: Turn, character: Character) -> float:
    if turn.move in (DRAW, RECYCLE):
        return character.draw + character.choice * bool(turn.on_offer)
    return len(REMOVALS[turn.move]) + character.choice * (turn.on_offer - 1)
