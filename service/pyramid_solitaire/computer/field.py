"""The ten computer racers that every ranked game is scored against.

Stored scores are never recomputed, so a change here, or to the players, makes old and new scores
unequal. A test pins the results.
"""

from random import Random
from typing import NamedTuple

from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.rules import REMOVALS, Deck, Passes, Position

_PACE_SPREAD = 0.12
"""A racer's pace varies by this much either way from one deal to the next."""


class Result(NamedTuple):
    cleared: int
    elapsed_ms: int
    moves: int


def play_field(deck: Deck, passes: Passes) -> list[Result]:
    """The deal seeds every choice. Racers who follow the same tips share one game, to save time."""
    seed, start = "".join(deck), Position.deal(deck, passes)
    tap_ms_by_player = [
        (Player(f"{seed}:1", miss_rate=0.12), [3500]),
        (Player(f"{seed}:2"), [2500]),
        (Player(f"{seed}:3"), [1800]),
        (Player(f"{seed}:4"), [1300]),
        (Player(f"{seed}:5"), [900]),
        (Player.guided(seed, passes), [2000, 1350, 950, 650, 430]),
    ]
    random, results = Random(seed), []
    for player, paces in tap_ms_by_player:
        cleared, taps, moves = _play(player, start)
        for tap_ms in paces:
            form = 1 + _PACE_SPREAD * (2 * random.random() - 1)
            results.append(Result(cleared, round(taps * tap_ms * form), moves))
    return results


def _play(player: Player, start: Position) -> tuple[int, int, int]:
    """Returns the cards cleared, the taps up to the last of those, and the moves."""
    cleared = taps = timed_taps = moves = 0
    for turn in player.play(start):
        moves += 1
        taps += len(REMOVALS[turn.move]) if turn.move in REMOVALS else 1
        if turn.after.cleared > cleared:
            cleared, timed_taps = turn.after.cleared, taps
    return cleared, timed_taps, moves
