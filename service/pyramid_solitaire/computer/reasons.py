"""Says why a move was worse than another. Names only cards that were face up."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import KING, RANK, RECYCLE, REMOVALS, Card, Move, Passes, Verdict
from pyramid_solitaire.solver.any_order import solve_in_any_order

_RANK_NAMES = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King".split()  # noqa: SIM905
_COUNT_NAMES = {1: "one", 2: "two", 3: "three"}


class Reason(NamedTuple):
    code: str
    cards: tuple[Card, ...]
    """The cards that suffered."""
    text: str


def explain(view: View, move: Move, better: Move) -> Reason:
    if move not in REMOVALS:
        return _skipped(view, move, better)
    return _stranded(view, move) or _blocked(view, move) or _weaker(view, move, better)


def _stranded(view: View, move: Move) -> Reason | None:
    """Finds the fewest cards of one rank that the move leaves with too few possible partners."""
    after = view.after(move)
    for size in range(1, 4):
        for used in REMOVALS[move]:
            for places in combinations(after.places_of(KING - RANK[used]), size):
                left = _partner_count(after, places)
                if left < size <= _partner_count(view, places):
                    cards = tuple(view.pyramid[place] for place in places)
                    name = _rank_name(used)
                    if not left:
                        text = f"It used the last {name} that {_listed(cards)} could pair with."
                    else:
                        partners = f"{_COUNT_NAMES[left]} {name if left == 1 else _plural(name)}"
                        text = f"It left {_listed(cards)} with only {partners} to pair with."
                    return Reason("stranded", cards, text)
    return None


def _partner_count(view: View, places: Sequence[int]) -> int:
    in_pyramid = {other for place in places for other in view.pyramid_partners(place)}
    return len(in_pyramid) + view.talon_count(KING - RANK[view.pyramid[places[0]]])


def _blocked(view: View, move: Move) -> Reason | None:
    """Enough partners are left, but the pyramid's own cards keep them apart."""
    after = view.after(move)
    if _open_talon_wins(after):
        return None
    for used in REMOVALS[move]:
        cards = _partners_left(after, used)
        # A spare card of this rank would save the game, so its lack is the cause.
        if cards and _open_talon_wins(after._replace(waste=(*after.waste, used))):
            text = (
                f"It used {used}, which {_listed(cards, 'or')} needed: "
                f"too few other {_plural(_rank_name(used))} can be reached in time."
            )
            return Reason("blocked", cards, text)
    return None


def _open_talon_wins(view: View) -> bool:
    position = view._replace(passes=Passes.UNLIMITED).with_stock_order(view.stock)
    return solve_in_any_order(position, 0) is Verdict.WINNABLE


def _skipped(view: View, move: Move, better: Move) -> Reason:
    """The move was a draw or a recycle, and a removal was better."""
    top = view.waste[-1] if view.waste else None
    uses_top = top in REMOVALS[better]
    matches = [card for card in _freed(view, better) if top and RANK[card] + RANK[top] == KING]
    if top and uses_top and view.is_king(better):
        return Reason("buried", (top,), f"It left {top} in the waste, hiding the card under it.")
    if top and (uses_top or matches):
        if uses_top:
            partner = next(card for card in REMOVALS[better] if card != top)
            missed = f"which could have taken {partner}"
        else:
            partner = matches[0]
            missed = f"just when {partner} could be freed for it"
        if move == RECYCLE:
            text = f"It spent a pass and turned {top} back into the stock, {missed}."
        elif view.last_pass:
            text = f"It buried {top}, {missed}."
        else:
            text = f"It went past {top}, {missed}, with too few passes to spare."
        return Reason("buried", (top, partner), text)
    action = "spent a pass" if move == RECYCLE else "moved on"
    if freed := _freed(view, better):
        text = f"It {action} with {_listed(freed)} still covered, and so of no use yet."
        return Reason("covered", freed, text)
    cards = REMOVALS[better]
    return Reason("covered", cards, f"It {action} with {_listed(cards)} still in the way.")


def _weaker(view: View, move: Move, better: Move) -> Reason:
    """The move was a removal that strands no card outright."""
    own, others = REMOVALS[move], REMOVALS.get(better, ())
    freed = tuple(card for card in _freed(view, better) if card not in _freed(view, move))
    if shared := [card for card in own if card in others]:
        (taken,), (left,) = set(own) - set(others), set(others) - set(own)
        if left not in view.pyramid:
            text = f"It used {shared[0]} on {taken}, and left {left} stuck on the waste."
            return Reason("wrong_partner", (left,), text)
        cost = f"{left} still covering {_listed(freed)}" if freed else f"{left} in the way"
        text = f"It used {shared[0]} on {taken}, and left {cost}."
        return Reason("wrong_partner", (left, *freed), text)
    # The waste's card comes first: it is the one that could have served another card.
    for used in sorted(own, key=lambda card: card in view.pyramid):
        if cards := _partners_left(view.after(move), used):
            verb = "needs" if len(cards) == 1 else "need"
            text = f"It used up {used} while {_listed(cards)} still {verb} {_a(_rank_name(used))}."
            return Reason("spent", cards, text)
    for used in own:
        if cards := tuple(
            card for card in view.after(move).waste if RANK[card] + RANK[used] == KING
        ):
            text = f"It took {used}, which could have cleared {_listed(cards, 'or')} off the waste."
            return Reason("spent", cards, text)
    if freed:
        return Reason("covered", freed, f"It left {_listed(freed)} covered.")
    return Reason("spent", own, f"It took {_listed(own)} too soon.")


def _freed(view: View, move: Move) -> tuple[Card, ...]:
    places = sorted(view.freed_by(move)) if move in REMOVALS else []
    return tuple(view.pyramid[place] for place in places)


def _partners_left(view: View, card: Card) -> tuple[Card, ...]:
    return tuple(view.pyramid[place] for place in view.places_of(KING - RANK[card]))


def _rank_name(card: Card) -> str:
    return _RANK_NAMES[RANK[card] - 1]


def _plural(name: str) -> str:
    return f"{name}es" if name == "Six" else f"{name}s"


def _a(name: str) -> str:
    return f"an {name}" if name[0] in "AE" else f"a {name}"


def _listed(cards: Sequence[Card], joiner: str = "and") -> str:
    *others, last = cards
    return f"{', '.join(others)} {joiner} {last}" if others else last
