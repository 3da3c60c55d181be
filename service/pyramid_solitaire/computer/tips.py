"""The strategy guide's tips. Each filters the legal removals. If none is left, the player draws."""

from collections.abc import Callable
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import KING, RANK, REMOVALS, Move, Passes
from pyramid_solitaire.rules.pyramid import ROW_OF, free_places


class Tip(NamedTuple):
    id: str
    phase: str
    title: str
    advice: str
    narrow: Callable[[View, list[Move]], list[Move]]
    classic: bool = False
    """Whether this is traditional advice."""
    helps: tuple[Passes, ...] = ()
    """The pass modes in which the tip was measured to win more games."""


def top_scoring(moves: list[Move], score: Callable[[Move], float]) -> list[Move]:
    if len(moves) < 2:
        return moves
    scores = [score(move) for move in moves]
    return [
        move for move, move_score in zip(moves, scores, strict=True) if move_score == max(scores)
    ]


def kings_first(view: View, moves: list[Move]) -> list[Move]:
    return top_scoring(moves, view.is_king)


def mean_row(view: View, move: Move) -> float:
    return fmean([ROW_OF[place] for place in view.places(move)] or [max(ROW_OF)])


def clear_evenly(view: View, moves: list[Move]) -> list[Move]:
    return top_scoring(moves, lambda move: mean_row(view, move))


def dig_upwards(view: View, moves: list[Move]) -> list[Move]:
    return top_scoring(moves, lambda move: -mean_row(view, move))


def uncover_most(view: View, moves: list[Move]) -> list[Move]:
    return top_scoring(moves, lambda move: len(view.freed_by(move)))


def pyramid_first(view: View, moves: list[Move]) -> list[Move]:
    if any(map(view.is_pyramid_pair, moves)):
        return [move for move in moves if not view.is_waste_pair(move)]
    return moves


def waste_first_at_the_end(view: View, moves: list[Move]) -> list[Move]:
    if view.last_pass and any(map(view.is_waste_pair, moves)):
        return [move for move in moves if not view.is_pyramid_pair(move)]
    return moves


def strands_a_card(view: View, move: Move) -> bool:
    """Whether some cards of the move's ranks would be left with too few partners between them."""
    after = view.after(move)
    for rank in {RANK[card] for card in REMOVALS[move]} - {KING}:
        partners = [set(after.pyramid_partners(place)) for place in after.places_of(rank)]
        talon_count = after.talon_count(KING - rank)
        for size in range(talon_count + 1, len(partners) + 1):
            for group in combinations(partners, size):
                if len(set[int]().union(*group)) + talon_count < size:
                    return True
    return False


def avoid_stranding_a_card(view: View, moves: list[Move]) -> list[Move]:
    return [move for move in moves if not strands_a_card(view, move)]


def keep_one_for_the_apex(view: View, moves: list[Move]) -> list[Move]:
    apex = view.pyramid[0]

    def takes_the_last_partner(move: Move) -> bool:
        return (
            view.is_waste_pair(move)
            and apex not in REMOVALS[move]
            and RANK[view.waste[-1]] + RANK[apex] == KING
            and view.talon_count(RANK[view.waste[-1]]) == 1
        )

    return [move for move in moves if not takes_the_last_partner(move)]


def hardest_first(view: View, moves: list[Move]) -> list[Move]:
    def other_partners(move: Move) -> int:
        return len(view.pyramid_partners(view.places(move)[0]))

    hardest = top_scoring(
        list(filter(view.is_waste_pair, moves)), lambda move: -other_partners(move)
    )
    return [move for move in moves if move in hardest or not view.is_waste_pair(move)]


def dig_out_the_waste(view: View, moves: list[Move]) -> list[Move]:
    def buried_partners(move: Move) -> int:
        wanted = {KING - RANK[view.pyramid[place]] for place in view.freed_by(move)}
        return sum(RANK[card] in wanted for card in view.after(move).waste[-3:])

    return top_scoring(moves, buried_partners) if view.last_pass else moves


def wait_for_the_pyramid(view: View, moves: list[Move]) -> list[Move]:
    def can_wait(move: Move) -> bool:
        if view.last_pass or not view.is_waste_pair(move):
            return False
        (place,) = view.places(move)
        rank = RANK[view.pyramid[place]]
        short = len(view.places_of(rank)) > view.talon_count(KING - rank)
        return short and any(
            ROW_OF[other] >= ROW_OF[place] - 1 for other in view.pyramid_partners(place)
        )

    return [move for move in moves if not can_wait(move)]


def set_up_a_match(view: View, moves: list[Move]) -> list[Move]:
    def next_matches(move: Move) -> int:
        after = view.after(move)
        cards = [after.pyramid[place] for place in free_places(after.shape)] + [*after.waste[-1:]]
        return sum(RANK[first] + RANK[other] == KING for first, other in combinations(cards, 2))

    return top_scoring(moves, next_matches)


def skip_idle_matches(view: View, moves: list[Move]) -> list[Move]:
    if view.last_pass or not view.first_pass:
        return moves
    return [move for move in moves if not view.is_waste_pair(move) or view.freed_by(move)]


_ALWAYS = tuple(Passes)
_WITH_RECYCLES = (Passes.THREE, Passes.UNLIMITED)

# A player with several tips applies them in this order, so those that refuse a match come first.
TIPS = (
    Tip(
        "resting-on-partner",
        "middle",
        "Watch for a card resting on its own partner",
        "A 6 that rests on a 7, directly or through other cards, can never take that 7. "
        "Pass up any match that uses a partner which such a card cannot do without.",
        avoid_stranding_a_card,
        classic=True,
        helps=_ALWAYS,
    ),
    Tip(
        "keep-one-for-the-apex",
        "end",
        "Keep a partner for the top card",
        "The top card goes last, so only the stock or waste can take it. "
        "Never spend the last of its partners there on another card.",
        keep_one_for_the_apex,
        helps=_WITH_RECYCLES,
    ),
    Tip(
        "wait-for-the-pyramid",
        "middle",
        "When partners are short, wait for one in the pyramid",
        "If the pyramid holds more 5s than the stock and waste hold 8s, leave a 5 alone while it "
        "has an 8 of its own at most one row higher. Stop waiting on the last pass.",
        wait_for_the_pyramid,
        helps=_WITH_RECYCLES,
    ),
    Tip(
        "skip-idle-matches",
        "opening",
        "Be choosy on the first pass",
        "If more passes are to come, use the waste on the first one only when that frees a card.",
        skip_idle_matches,
        helps=(Passes.UNLIMITED,),
    ),
    Tip(
        "kings-first",
        "opening",
        "Take Kings before anything else",
        "A King needs no partner. Remove it first, and see what it frees before you choose a pair.",
        kings_first,
    ),
    Tip(
        "pyramid-first",
        "middle",
        "Look for a pair inside the pyramid before using the waste",
        "Such a pair clears two cards at once and saves the waste card for another.",
        pyramid_first,
        classic=True,
        helps=_WITH_RECYCLES,
    ),
    Tip(
        "waste-first-at-the-end",
        "end",
        "On the last pass, use the waste first",
        "A waste card will not come round again, so match it before any pair inside the pyramid.",
        waste_first_at_the_end,
    ),
    Tip(
        "hardest-first",
        "middle",
        "Give the waste card to the card with the fewest partners",
        "When it matches two cards, take the one with fewer partners of its own in the pyramid.",
        hardest_first,
        helps=_ALWAYS,
    ),
    Tip(
        "dig-out-the-waste",
        "end",
        "On the last pass, free the cards that dig out the waste",
        "Given a choice, free a partner for one of the top three waste cards.",
        dig_out_the_waste,
    ),
    Tip(
        "uncover-most",
        "opening",
        "Free as many cards as you can",
        "Given a choice, make the match that frees the most cards.",
        uncover_most,
        helps=_ALWAYS,
    ),
    Tip(
        "set-up-a-match",
        "middle",
        "Look one move ahead",
        "Given a choice, make the match that leaves the most pairs ready to take, "
        "counting the card that comes to the top of the waste.",
        set_up_a_match,
        helps=_ALWAYS,
    ),
    Tip(
        "clear-evenly",
        "opening",
        "Clear the bottom rows evenly",
        "Given a choice, take the cards nearest the bottom.",
        clear_evenly,
        classic=True,
        helps=_ALWAYS,
    ),
    Tip(
        "dig-upwards",
        "opening",
        "Dig towards the top",
        "Given a choice, take the cards nearest the top.",
        dig_upwards,
    ),
)

GUIDE = {passes: tuple(tip for tip in TIPS if passes in tip.helps) for passes in Passes}
"""The tips that the guided player follows in each pass mode."""
