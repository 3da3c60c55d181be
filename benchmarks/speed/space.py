"""Postgres bytes per finished game: every table and index, but not the write-ahead log.

Games played through the API show what row growth leaves behind. They are all ranked wins, the kind
that enters the most boards, at a steady rate and with autovacuum alone. Only the last three fifths
count, once it has begun to run.
The filled history shows the cost at scale.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from benchmarks.speed.deals import stock_known_deals
from benchmarks.speed.fill import filled_data
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import Figure, markdown
from benchmarks.speed.rig import Rig
from tests.support.serve import wait_until

SIZES = """
    SELECT relname, pg_table_size(relid), pg_indexes_size(relid) FROM pg_stat_user_tables
    WHERE relname <> 'deal_stock' ORDER BY pg_total_relation_size(relid) DESC
"""
ENDED = "SELECT count(*) FROM games WHERE finished_at IS NOT NULL"
A_SECOND = 30


def measure(size):
    for build in size.builds:
        yield from _measure(build, size)


def _measure(build, size):
    each = -(-size.steady_games // size.sockets)
    with scratch_data() as data, Rig(data, deal_stock=0, build=build) as rig:
        deals = stock_known_deals(rig, each * size.sockets)
        pace_ms = 1000 * size.sockets / A_SECOND / fmean(len(deal["moves"]) for deal in deals)
        plan = {"deals": deals, "sockets": size.sockets, "games_each": each, "pace_ms": pace_ms}
        with ThreadPoolExecutor() as pool:
            playing = pool.submit(
                generate, "games", rig, size, contender="whole", ranked=True, **plan
            )
            wait_until(lambda: playing.done() or rig.value(ENDED) > 0.4 * len(deals), 900, 1)
            early = _weigh(rig)
            playing.result()
        yield from _report(
            build, _weigh(rig) - early, "ranked wins in steady play, autovacuum alone"
        )
    with Rig(filled_data(size.filled_games, build), deal_stock=0, build=build) as rig:
        yield from _report(build, _weigh(rig), "games of every kind, filled")


def _weigh(rig):
    weights = Counter(games=rig.value(ENDED))
    for table, rows, indexes in rig.sql(SIZES):
        weights.update({(table, "rows"): rows, (table, "indexes"): indexes})
    return weights


def _report(build, weights, what):
    games = weights["games"]
    each = {part: size / games for part, size in weights.items() if part != "games"}
    tables = list(dict.fromkeys(table for table, _ in each))[:6]
    yield f"{build.name}: bytes a game, over {games:,} {what}.\n\n" + markdown(
        ("Table", "Rows", "Indexes"),
        [(t, *(round(each.get((t, part), 0)) for part in ("rows", "indexes"))) for t in tables],
    )
    total = sum(each.values())
    yield Figure(f"{build.name}: Postgres space a game, {games:,} {what}", f"{total:,.0f} bytes")
