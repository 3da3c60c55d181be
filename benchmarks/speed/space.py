"""Postgres bytes per finished game: every table and index, but not the write-ahead log.

Games played through the API show what row growth leaves behind. They are all ranked wins, the kind
that enters the most boards, played in bursts that are too short for autovacuum. So a plain VACUUM
stands in for it between bursts: it shrinks nothing, but lets later games reuse dead rows' space.
The filled history shows the cost at scale.
"""

from collections import Counter

from benchmarks.speed.deals import winning_deals
from benchmarks.speed.fill import filled_data
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import Figure, markdown
from benchmarks.speed.rig import Rig
from pyramid_solitaire.rules import Passes

SIZES = """
    SELECT relname, pg_table_size(relid), pg_indexes_size(relid) FROM pg_stat_user_tables
    WHERE relname <> 'deal_stock' ORDER BY pg_total_relation_size(relid) DESC
"""
BURSTS = 4
TAKEN_BY_DAILIES = 5
STOCK = "INSERT INTO deal_stock (passes, secret, seed) SELECT $1, true, unnest($2::text[])"


def measure(size):
    deals = winning_deals(BURSTS * size.sockets * size.games_each + TAKEN_BY_DAILIES)
    with scratch_data() as data, Rig(data, deal_stock=0) as rig:
        # A secret deal can be won only by knowing it, so the stock is given seeds that are known.
        rig.sql(STOCK, Passes.THREE, [deal["seed"] for deal in deals])
        plan = {"deals": deals, "sockets": size.sockets, "games_each": size.games_each}
        weights = []
        for _ in range(BURSTS):
            generate("games", rig, size, contender="ours", ranked=True, **plan)
            weights.append(_weigh(rig))
            rig.sql("VACUUM")
    yield from _report(weights[0], "ranked wins played, before any vacuum")
    yield from _report(weights[-1] - weights[0], "more ranked wins, with vacuums")
    with Rig(filled_data(size.filled_games), deal_stock=0) as rig:
        yield from _report(_weigh(rig), "games of every kind, filled")


def _weigh(rig):
    weights = Counter(games=rig.value("SELECT count(*) FROM games WHERE finished_at IS NOT NULL"))
    for table, rows, indexes in rig.sql(SIZES):
        weights.update({(table, "rows"): rows, (table, "indexes"): indexes})
    return weights


def _report(weights, what):
    games = weights["games"]
    each = {part: size / games for part, size in weights.items() if part != "games"}
    tables = list(dict.fromkeys(table for table, _ in each))[:6]
    yield f"Bytes a game, over {games:,} {what}.\n\n" + markdown(
        ("Table", "Rows", "Indexes"),
        [(t, *(round(each.get((t, part), 0)) for part in ("rows", "indexes"))) for t in tables],
    )
    total = sum(each.values())
    yield Figure(f"Postgres space a game: {games:,} {what}", f"{total:,.0f} bytes")
