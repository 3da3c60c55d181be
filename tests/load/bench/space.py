"""Postgres bytes per finished game: every table and index, but not the write-ahead log.

Games played through the API show what row growth leaves behind, with no vacuum asked for. They are
all ranked wins, the kind that enters the most boards. The filled history shows the cost at scale.
"""

from pyramid_solitaire.rules import Passes
from tests.load.bench.deals import winning_deals
from tests.load.bench.fill import filled_data
from tests.load.bench.node import generate
from tests.load.bench.report import at_most, markdown
from tests.load.bench.rig import Rig, scratch_data

SIZES = """
    SELECT relname, pg_table_size(relid), pg_indexes_size(relid) FROM pg_stat_user_tables
    WHERE relname <> 'deal_stock' ORDER BY pg_total_relation_size(relid) DESC
"""
TAKEN_BY_DAILIES = 5
STOCK = "INSERT INTO deal_stock (passes, secret, seed) SELECT $1, true, unnest($2::text[])"


def measure(size):
    deals = winning_deals(size.sockets * size.games_each + TAKEN_BY_DAILIES)
    with scratch_data() as data, Rig(data, deal_stock=0) as rig:
        # A secret deal can be won only by knowing it, so the stock is given seeds that are known.
        rig.sql(STOCK, Passes.THREE, [deal["seed"] for deal in deals])
        plan = {"deals": deals, "sockets": size.sockets, "games_each": size.games_each}
        generate("games", rig, size, contender="ours", ranked=True, **plan)
        yield from _weigh(rig, "ranked wins played through the API")
    with Rig(filled_data(size.filled_games), deal_stock=0) as rig:
        yield from _weigh(rig, "games of every kind, filled")


def _weigh(rig, what):
    games = rig.value("SELECT count(*) FROM games WHERE finished_at IS NOT NULL")
    tables = [(name, rows / games, indexes / games) for name, rows, indexes in rig.sql(SIZES)]
    yield f"Bytes a game, over {games:,} {what}.\n\n" + markdown(
        ("Table", "Rows", "Indexes"),
        [(name, round(rows), round(indexes)) for name, rows, indexes in tables[:6]],
    )
    total = sum(rows + indexes for _, rows, indexes in tables)
    yield at_most(f"Postgres space a game: {games:,} {what}", total, 2000, "bytes", digits=0)
