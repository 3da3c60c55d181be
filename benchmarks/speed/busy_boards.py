"""Around me in the filled history while games end, on boards that are read and on others."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from random import Random

from benchmarks.speed.boards import BOARDS, Reader
from benchmarks.speed.deals import stock_known_deals
from benchmarks.speed.fill import copy_of_filled_data
from benchmarks.speed.node import generate
from benchmarks.speed.population import token_of
from benchmarks.speed.report import Figure, p99
from benchmarks.speed.rig import Rig
from tests.support.serve import wait_until

A_SECOND = 50
READ, UNREAD = BOARDS[::2], BOARDS[1::2]
_PLAYERS = "SELECT id FROM players WHERE NOT bot AND NOT hidden ORDER BY id"
_BEGUN = "SELECT FROM games WHERE player_id = $1 AND finished_at > now() - interval '1 hour'"


def measure(size):
    for build in size.builds:
        yield from _measure(build, size)


def _measure(build, size):
    with (
        copy_of_filled_data(size.filled_games, build) as data,
        Rig(data, deal_stock=0, build=build) as rig,
        closing(Reader(rig)) as reader,
    ):
        count = round(A_SECOND * (size.unread_s + 5))
        players = Random(1).sample([row[0] for row in rig.sql(_PLAYERS)], count)
        plan = {"deals": stock_known_deals(rig, count), "a_second": A_SECOND}
        for board in BOARDS:
            reader.warm(board)
        with ThreadPoolExecutor() as pool:
            tokens = [*map(token_of, players)]
            ending = pool.submit(generate, "endings", rig, size, tokens=tokens, **plan)
            wait_until(lambda: ending.done() or rig.sql(_BEGUN, players[0]), 600, 0.5)
            often, first = _read(reader, size.unread_s)
            assert not ending.done(), ending.exception() or "the games had all ended"
            run = ending.result()
    rate = run.findings["a_second"]
    where = f"{build.name}: around me at {size.filled_games:,} games while {rate:.0f} end a second"
    middle = sorted(often)[len(often) // 2]
    yield Figure(f"{where}: p50, p99", f"{middle:.1f}, {p99(often):.1f} ms")
    unread = f"{build.name}: the same on {len(first)} boards unread for {size.unread_s:g} s: each"
    yield Figure(unread, f"{', '.join(f'{wait:.1f}' for wait in sorted(first))} ms")


def _read(reader, seconds):
    def around(board):
        time.sleep(0.02)
        return reader.around(board)

    reader.close()
    often, until, boards = [], time.monotonic() + seconds, cycle(READ)
    while time.monotonic() < until:
        often.append(around(next(boards)))
    return often, [around(board) for board in UNREAD]
