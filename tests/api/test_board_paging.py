"""Every window on a board is a slice of a plain sorted list, whoever counts the ranks."""

import pytest

from pyramid_solitaire.leaderboards.board import board_id
from tests.support.serve import wait_until
from tests.support.stage import staged

COUNTERS = {
    "postgres": {},
    "redis": {"ranks_cached_from": 0},
    "redis down": {"ranks_cached_from": 0, "redis_url": "unix:///nonexistent/redis.sock"},
}
CHANGED_PLAYERS = """
    INSERT INTO players (id, name, bot, created_at, sweep_at, boards_xid)
    SELECT 'filler' || n, 'Filler', false, now(), 'infinity', pg_current_xact_id()::text::bigint
    FROM generate_series(1, $1) AS n
"""


def attempt(guest, draws):
    """Scores on the board of seed 1: the fewer draws, the better."""
    guest.resign(guest.play(guest.deal(seed="1"), ["KC", *["draw"] * draws]))


def page(guest, **query):
    return guest.board(board="deal", seed="1", **query)


def places(board):
    return [(entry["rank"], entry["player"]["id"]) for entry in board["items"]]


def cached(stage, *command):
    worker = stage.workers[0]
    key = worker.services.cache.key(f"ranks1:{board_id('3', 'deal', '1')}")
    return worker.run(worker.services.cache.call(command[0], key, *command[1:]))


def warm(stage, guest):
    wait_until(lambda: page(guest) and cached(stage, "EXISTS"))


def field(stage, draws):
    guests = [stage.guest(bot=index % 3 == 2) for index in range(len(draws))]
    for guest, count in zip(guests, draws, strict=True):
        attempt(guest, count)
    return [guest for _, guest in sorted(zip(draws, guests, strict=True), key=lambda pair: pair[0])]


def test_a_board_that_was_read_lately_is_kept_up_while_nobody_reads_it():
    with staged(ranks_cached_from=0) as stage:
        [first] = field(stage, [1])
        warm(stage, first)
        size = cached(stage, "ZCARD")
        field(stage, [2])
        wait_until(lambda: cached(stage, "ZCARD") > size)


@pytest.mark.parametrize("counter", COUNTERS)
def test_around_me_is_centred_and_drops_nobody(counter):
    with staged(**COUNTERS[counter]) as stage:
        ranked = field(stage, [3, 1, 2, 1, 4, 2, 1])
        if counter == "redis":
            warm(stage, ranked[0])
        plain = [(rank, guest.id) for rank, guest in enumerate(ranked, 1)]
        for index, guest in enumerate(ranked):
            assert page(guest, players="all", limit=1)["my_entry"]["rank"] == index + 1
            for limit in (1, 2, 3, 4, 7, 9):
                window = page(guest, players="all", around="me", limit=limit)
                start = max(min(index - limit // 2, len(plain) - limit), 0)
                assert (places(window), window["total"]) == (plain[start : start + limit], 7)
                rest = window["next"] and page(
                    guest, players="all", around="me", cursor=window["next"]
                )
                assert (places(rest) if rest else []) == plain[start + limit :]
        assert places(page(stage.guest(), players="all", around="me")) == plain


@pytest.mark.parametrize("counter", COUNTERS)
def test_a_new_leader_between_pages_repeats_and_skips_nobody(counter):
    with staged(**COUNTERS[counter]) as stage:
        ranked = field(stage, [1, 1, 2, 2])
        if counter == "redis":
            warm(stage, ranked[0])
        first = page(ranked[0], players="all", limit=2)
        attempt(stage.guest(), 0)
        second = page(ranked[0], players="all", limit=2, cursor=first["next"])
        assert places(first) + places(second) == list(
            zip([1, 2, 4, 5], [one.id for one in ranked], strict=True)
        )
        assert (second["total"], second["next"], second["my_entry"]["rank"]) == (5, None, 2)


def test_cached_ranks_are_really_used_and_catch_up_from_an_old_snapshot():
    with staged(ranks_cached_from=2) as stage:
        first, second = field(stage, [1, 2])
        warm(stage, first)
        old = cached(stage, "DUMP")
        cached(stage, "ZADD", 0, b"\x00\x00planted")
        assert page(first)["total"] == 3

        leader, last = stage.guests(2)
        attempt(leader, 0)
        attempt(last, 3)
        first.delete("/me")
        second.patch("/me", bot=True)
        # After thousands of changes, the snapshot is too old to be worth catching up.
        for changed_players in (0, 6000):
            stage.sql(CHANGED_PLAYERS, changed_players)
            cached(stage, "RESTORE", 0, old, "REPLACE")
            assert (page(last, limit=1)["my_entry"]["rank"], page(last)["total"]) == (2, 2)
            assert page(last, players="all", limit=1)["my_entry"]["rank"] == 3
        stage.empty_redis()
        assert page(last)["total"] == 2
        warm(stage, last)
        assert page(last, limit=1)["my_entry"]["rank"] == 2
