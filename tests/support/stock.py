"""Fixed winnable deals for the stock, so that no test waits for a search or gets a random deal."""

from functools import cache, partial
from itertools import count, cycle, islice

from pyramid_solitaire import solver
from pyramid_solitaire.rules import Passes, Position, shuffle
from tests.support.stores import sql

_LABELS = ("medium", "easy") * 7 + ("hard",)  # Whatever the deals' true grades.
_INSERT = "INSERT INTO deal_stock SELECT $1, $2, * FROM unnest($3::text[], $4::text[])"


def winnable_among(seeds, passes, number):
    """The first seeds that the solver wins with little work."""
    starts = ((seed, Position.deal(shuffle(seed), Passes(passes))) for seed in seeds)
    easy = (seed for seed, start in starts if solver.solve(start, 300).verdict == "winnable")
    return list(islice(easy, number))


def put_in_stock(run_sql, passes, secret, seeds):
    run_sql(_INSERT, passes, secret, seeds, list(islice(cycle(_LABELS), len(seeds))))


@cache
def _usual_seeds(passes, secret):
    stem = "stocked-secret-of-a-good-length" if secret else "stocked"
    seeds = (f"{stem}-{passes}-{number}" for number in count())
    return winnable_among(seeds, passes, 4 if passes == "1" else 30)


def fill_stock(database_url):
    for passes in map(str, Passes):
        for secret in (True, False):
            put_in_stock(partial(sql, database_url), passes, secret, _usual_seeds(passes, secret))
