"""A full club's boards, and profiles, over HTTP and one request at a time, at full size.

The club's members are the keenest players, so most of them are on every board. No games are played
meanwhile, and the large boards' ranks are in Redis.
"""

from collections import defaultdict
from contextlib import closing
from itertools import product
from random import Random
from statistics import median

from redis import Redis

from benchmarks.speed.boards import BOARDS, CACHED_FROM, DATE, PAGES, Reader
from benchmarks.speed.fill import CLUB_ID, filled_data
from benchmarks.speed.report import Figure, markdown, p99
from benchmarks.speed.rig import Rig
from pyramid_solitaire.leaderboards.board import board_id
from pyramid_solitaire.rules import Passes
from tests.support.serve import wait_until

QUERIES = {board.label: board.query for board in BOARDS} | {
    "points": "board=points",
    **{
        f"points {period}": f"board=points&period={period}&date={DATE}"
        for period in ("month", "week", "day")
    },
}
ON_PROFILES = [
    board_id(passes, name)
    for passes, name in product(Passes, ("fastest", "fewest_moves", "wins", "streak", "rating"))
]


def measure(size):
    games, random = size.filled_games, Random(1)
    times, sizes = defaultdict(list), {}
    with Rig(filled_data(games), deal_stock=0) as rig, closing(Reader(rig)) as reader:
        members = [row[0] for row in rig.sql("SELECT player_id FROM club_members ORDER BY 1")]
        everyone = [row[0] for row in rig.sql("SELECT id FROM players ORDER BY 1")]
        _warm(rig, reader, members)
        for _ in range(3 * size.board_requests):
            for (label, query), page in product(QUERIES.items(), PAGES):
                around = "&around=me" if page == "around" else ""
                path = f"/leaderboards/3?{query}&club={CLUB_ID}&players=all{around}"
                answer, milliseconds = reader.get(path, random.choice(members))
                assert len(answer["items"]) == min(answer["total"], 50), path
                times[label].append(milliseconds)
                sizes[label] = answer["total"]
            for label, among in [("a member's profile", members), ("any profile", everyone)] * 2:
                player_id = random.choice(among)
                answer, milliseconds = reader.get(f"/players/{player_id}", random.choice(members))
                times[label].append(milliseconds)
                places = sum(len(mode["entries"]) for mode in answer["modes"].values())
                sizes[label] = max(places, sizes.get(label, 0))
    rows = [
        (label, sizes[label], f"{median(taken):.1f}", f"{p99(taken):.1f}")
        for label, taken in times.items()
    ]
    yield f"A club of {len(members)} at {games:,} games, in ms.\n\n" + markdown(
        ("Page", "Most entries", "p50", "p99"), rows
    )
    for what, labels in (("club's boards", QUERIES), ("profiles", times.keys() - QUERIES)):
        slowest, label = max((p99(times[label]), label) for label in labels)
        yield Figure(f"At {games:,} games, {what}: worst p99", f"{slowest:.1f} ms ({label})")


def _warm(rig, reader, members):
    """Reads the profile of each large board's last player, until that board's ranks are built."""
    last = """
        SELECT player_id FROM board_entries WHERE board = $1 AND audience = 0
        ORDER BY score, achieved_at OFFSET $2 LIMIT 1
    """
    with Redis.from_url(rig.stores.redis.url) as redis:
        for board in ON_PROFILES:
            for (player_id,) in rig.sql(last, board, CACHED_FROM):
                wait_until(
                    lambda board=board, player_id=player_id: (
                        reader.get(f"/players/{player_id}", members[0]) and redis.keys(f"*:{board}")
                    ),
                    pause=0.2,
                )
