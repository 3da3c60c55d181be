"""Deals solved beforehand, so that the load generator has no thinking to do."""

from functools import cache
from itertools import accumulate, count, islice
from random import Random
from time import process_time

from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.rules import Passes, Position, seed_hash, shuffle
from pyramid_solitaire.solver import solve

_TAKEN_BY_DAILIES = 5
_STOCK = """
    INSERT INTO deal_stock (passes, secret, difficulty, seed)
    SELECT $1, $2, 'medium', unnest($3::text[]) ON CONFLICT DO NOTHING
"""


@cache
def winning_deals(how_many, passes=Passes.THREE):
    ids = RandomIds(Random(1))
    solved = (_solved(ids.secret_seed(), passes) for _ in count())
    return list(islice(filter(None, solved), how_many))


def stock_known_deals(rig, how_many):
    """A secret deal can be won only by knowing it, so the stock is given seeds that are known."""
    deals = winning_deals(how_many + _TAKEN_BY_DAILIES)
    stock(rig, [deal["seed"] for deal in deals])
    return deals


def stock(rig, seeds, secret=True):
    rig.sql(_STOCK, Passes.THREE, secret, seeds)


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
    _, *positions = accumulate(moves, Position.play, initial=dealt)
    return moves and {
        "seed": seed,
        "seed_hash": seed_hash(seed),
        "passes": passes,
        "moves": moves,
        "cleared": [position.cleared for position in positions],
        "waste_tops": [position.waste[-1] if position.waste else None for position in positions],
    }
