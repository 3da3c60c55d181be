"""Deals solved beforehand, so that the load generator has no thinking to do."""

from functools import cache
from itertools import accumulate, count, islice
from random import Random
from time import process_time

from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.rules import Passes, Position, seed_hash, shuffle
from pyramid_solitaire.solver import solve


@cache
def winning_deals(how_many, passes=Passes.THREE):
    ids = RandomIds(Random(1))
    solved = (_solved(ids.secret_seed(), passes) for _ in count())
    return list(islice(filter(None, solved), how_many))


def hard_deals(among):
    """The tenth that take longest to solve. Easy ones would load the worker, not the solver."""

    def cost(seed):
        began = process_time()
        solve(Position.deal(shuffle(seed), Passes.THREE))
        return process_time() - began

    seeds = sorted(map(str, range(among)), key=cost)
    return [{"seed": seed, "passes": Passes.THREE} for seed in seeds[-max(among // 10, 1) :]]


def _solved(seed, passes):
    dealt = Position.deal(shuffle(seed), passes)
    moves = solve(dealt).moves
    cleared = [position.cleared for position in accumulate(moves, Position.play, initial=dealt)]
    return moves and {
        "seed": seed,
        "seed_hash": seed_hash(seed),
        "passes": passes,
        "moves": moves,
        "cleared": cleared[1:],
    }
