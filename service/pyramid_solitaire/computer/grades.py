"""Grades a deal by which simulated player wins it, and finds deals of a given grade."""

from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import NamedTuple

from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.rules import Deck, Difficulty, Passes, Position, Seed, Verdict, shuffle
from pyramid_solitaire.solver import solve

_EASY = (9, 12)
"""An easy deal: the casual player wins at least 9 tries of 12."""
_MEDIUM = (4, 8)
"""A medium deal: the guided player wins at least 4 tries of 8."""


class Graded(NamedTuple):
    seed: Seed
    difficulty: Difficulty


def grade(deck: Deck, passes: Passes) -> Difficulty:
    start = Position.deal(deck, passes)
    return _grade_by_tips(start) or _grade_by_search(start)


def first_graded(
    seeds: Sequence[Seed], passes: Passes, wanted: Collection[Difficulty]
) -> Graded | None:
    """The first seed found to have a wanted grade. A quick filter may skip some that have it."""
    # One trial game rules out most deals.
    trial_player = Player.guided("look", passes) if Difficulty.MEDIUM in wanted else Player("look")
    for seed in seeds:
        deck = shuffle(seed)
        start = Position.deal(deck, passes)
        if Difficulty.HARD in wanted:
            found: Difficulty | None = grade(deck, passes)
        else:
            found = _grade_by_tips(start) if trial_player.wins(start) else None
        if found and found in wanted:
            return Graded(seed, found)
    return None


def _grade_by_tips(start: Position) -> Difficulty | None:
    if _wins_enough(start, Player, *_EASY):
        return Difficulty.EASY
    if _wins_enough(start, lambda seed: Player.guided(seed, start.passes), *_MEDIUM):
        return Difficulty.MEDIUM
    return None


def _grade_by_search(start: Position) -> Difficulty:
    verdict = solve(start).verdict
    if verdict is not Verdict.WINNABLE:
        return Difficulty(verdict)
    won = Player.strongest("grade", start.passes).wins(start)
    return Difficulty.HARD if won else Difficulty.LUCK


def _wins_enough(start: Position, player: Callable[[str], Player], wins: int, tries: int) -> bool:
    won = 0
    for tried in count(1):
        won += player(f"grade:{tried}").wins(start)
        if won == wins or tried - won > tries - wins:
            break
    return won == wins
