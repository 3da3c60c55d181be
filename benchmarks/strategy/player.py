"""A casual player, who takes any match on offer unless a tip says otherwise."""

from hashlib import sha256

from benchmarks.strategy.view import View
from pyramid_solitaire.rules import DRAW, RECYCLE, REMOVALS


def choose(view, removals, tips, whim):
    """The removal to make, or None to draw instead."""
    for tip in tips:
        removals = tip.narrow(view, removals)
    # Ties fall by chance, but alike for every player of this deal, so that only tips part them.
    return min(removals, key=lambda move: sha256(f"{whim}:{move}".encode()).digest(), default=None)


def wins(position, tips, whim):
    idle_recycles = 0
    while not position.won:
        legal = position.legal_moves()
        removals = [move for move in legal if move in REMOVALS]
        # Nobody passes up a match for ever, or when there is nothing else to do.
        picky = idle_recycles < 2 and removals != legal
        move = None
        if removals:
            view = View.of(position)
            move = choose(view, removals, tips, whim)
            if move is None and not picky:
                move = choose(view, removals, (), whim)
        if move:
            idle_recycles = 0
        elif DRAW in legal:
            move = DRAW
        elif RECYCLE in legal and not position.stuck:
            move = RECYCLE
            idle_recycles += 1
        else:
            return False
        position = position.play(move)
    return True
