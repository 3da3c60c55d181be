"""Pages of every board over HTTP, one request at a time, at full size and at a tenth of it.

Both services run at once and are asked in turn, so that noise falls on both alike. Each request is
by a player drawn from all who are on that board. No games are played meanwhile.
"""

import json
from collections import defaultdict
from contextlib import closing
from http.client import HTTPConnection
from itertools import product
from random import Random
from time import perf_counter
from typing import NamedTuple, get_args
from urllib.parse import urlencode

from redis import Redis

from benchmarks.speed.fill import filled_data
from benchmarks.speed.population import FAMOUS_SEED, LAST_DAY, token_of
from benchmarks.speed.report import Figure, markdown, p99
from benchmarks.speed.rig import Rig
from pyramid_solitaire.leaderboards.board import board_id
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.leaderboards.scopes import period_key
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.settings import Settings
from pyramid_solitaire.wire import Period
from tests.support.serve import wait_until

DATE = LAST_DAY.date()
FILTERS = ("people", "all", "friends")
PAGES = ("first", "around")
CACHED_FROM = Settings.model_fields["ranks_cached_from"].default


class Board(NamedTuple):
    label: str
    id: int
    query: str


def _board(name, scope="all", **query):
    label = f"{name} {query.get('period', '')}".strip()
    return Board(label, board_id(Passes.THREE, name, scope), urlencode({"board": name, **query}))


BOARDS = [
    *(
        _board(name, period_key(period, DATE), period=period, date=DATE)
        if period != "all"
        else _board(name)
        for name, period in product(("fastest", "fewest_moves", "wins"), get_args(Period))
    ),
    _board("skill"),
    _board("streak"),
    _board("rating"),
    _board("daily", DATE.isoformat(), date=DATE),
    _board("deal", FAMOUS_SEED, seed=FAMOUS_SEED),
]


class Reader:
    def __init__(self, rig):
        self._rig = rig
        self._random = Random(1)
        self._http = HTTPConnection("127.0.0.1", rig.port, timeout=60)
        self.people = {}
        self.cold = {}
        self.times = defaultdict(list)
        """Milliseconds, by board and kind of page."""

    def close(self):
        self._http.close()

    def warm(self, board):
        """Times the first request, and waits for the ranks that it has Redis build."""
        on_board = "SELECT player_id FROM board_entries WHERE board = $1 AND audience = $2"
        self.people[board] = sorted(
            r[0] for r in self._rig.sql(on_board, board.id, Audience.PEOPLE)
        )
        self._http.close()  # The server may have dropped it while the other was being warmed.
        self.cold[board] = self.read(board, "people", "around")

        def is_cached():
            self._http.close()
            self.read(board, "all", "around")
            return redis.keys(f"*:{board.id}")

        if len(self.people[board]) >= CACHED_FROM:
            with Redis.from_url(self._rig.stores.redis.url) as redis:
                wait_until(is_cached, pause=0.2)
        self._http.close()

    def get(self, path, viewer):
        """The answer, and the milliseconds that it took."""
        signed = {"Authorization": f"Bearer {token_of(viewer)}"}
        began = perf_counter()
        self._http.request("GET", f"/api/v1{path}", headers=signed)
        response = self._http.getresponse()
        body = response.read()
        milliseconds = 1000 * (perf_counter() - began)
        assert response.status == 200, f"{path}: {body}"
        return json.loads(body), milliseconds

    def around(self, board):
        """While others play, so the board's size is not known."""
        viewer = self._random.choice(self.people[board])
        answer, milliseconds = self.get(f"/leaderboards/3?{board.query}&around=me", viewer)
        assert answer["items"], board.label
        return milliseconds

    def read(self, board, players, page):
        viewer = self._random.choice(self.people[board])
        around = "&around=me" if page == "around" else ""
        path = f"/leaderboards/3?{board.query}&players={players}{around}"
        answer, milliseconds = self.get(path, viewer)
        assert answer["my_entry"]["player"]["id"] == viewer, path
        assert len(answer["items"]) == min(answer["total"], 50), path
        assert answer["my_entry"] in answer["items"] if around else answer["items"][0]["rank"] == 1
        assert players != "people" or answer["total"] == len(self.people[board]), path
        return milliseconds


def measure(size):
    games = size.filled_games
    large_data, small_data = filled_data(games), filled_data(games // 10)
    with (
        Rig(large_data, deal_stock=0) as large_rig,
        Rig(small_data, deal_stock=0) as small_rig,
        closing(Reader(large_rig)) as large,
        closing(Reader(small_rig)) as small,
    ):
        for reader, board in product((large, small), BOARDS):
            reader.warm(board)
        turns = product(range(size.board_requests), BOARDS, FILTERS, PAGES, (large, small))
        for _, board, players, page, reader in turns:
            reader.times[board, page].append(reader.read(board, players, page))
    yield from _findings(large, small, games)


def _findings(large, small, games):
    def cells(board, page):
        times = large.times[board, page]
        by_filter = (times[at :: len(FILTERS)] for at in range(len(FILTERS)))
        return (
            " / ".join(f"{sorted(some)[len(some) // 2]:.1f}" for some in by_filter),
            f"{p99(times):.1f} ({p99(small.times[board, page]):.1f})",
        )

    rows = [
        (
            board.label,
            f"{len(large.people[board]):,}",
            *(cell for page in PAGES for cell in cells(board, page)),
            f"{large.cold[board]:.0f}",
        )
        for board in BOARDS
    ]
    headings = ("Board", "People", "First: p50", "p99", "Around me: p50", "p99", "Cold")
    yield (
        f"Three-pass boards at {games:,} games, in ms. p50 is for {' / '.join(FILTERS)}; p99 is"
        " over all three, with a tenth of the size in brackets.\n\n" + markdown(headings, rows)
    )
    for page, words in zip(PAGES, ("first page", "around me"), strict=True):
        slowest, label = max((p99(large.times[b, page]), b.label) for b in BOARDS)
        measure = f"Boards at {games:,} games, {words}: worst p99"
        yield Figure(measure, f"{slowest:.1f} ms ({label})")
    ratio, label = max(
        (p99(times) / p99(small.times[board, page]), f"{board.label}, {page}")
        for (board, page), times in large.times.items()
    )
    measure = "Worst p99 against a tenth of the size"
    yield Figure(measure, f"{ratio:.2f} times ({label})")
    yield Figure("Slowest first request, with Redis empty", f"{max(large.cold.values()):.0f} ms")
