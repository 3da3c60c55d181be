"""Long logs are counted and not replayed, and an export is written as it is read."""

import asyncio
import json
from random import Random

import httpx
import msgspec
import pytest

from pyramid_solitaire import wire
from pyramid_solitaire.games import move_log
from pyramid_solitaire.games.packing import pack_entry
from pyramid_solitaire.players.export import CHUNK_BYTES
from pyramid_solitaire.rules import DRAW, RECYCLE, UNDO, Passes
from pyramid_solitaire.wire.errors import UnavailableError
from pyramid_solitaire.wire.games import MAX_LOG_ENTRIES
from tests.rules.positions import deal
from tests.support.stage import staged

GAMES = 55
LONG = (([DRAW] * 24 + [RECYCLE]) * 200)[: MAX_LOG_ENTRIES - 1]


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.fixture(scope="module")
def veteran(stage):
    """Has games of 4,999 moves, of which no worker holds a copy."""
    guest = stage.guest()
    for _ in range(GAMES):
        guest.deal(seed="1", passes="unlimited")
    log = b"".join(pack_entry(move, at_ms) for at_ms, move in enumerate(LONG))
    stage.sql("UPDATE games SET log = $1, version = $2, moves = $2", log, len(LONG))
    return guest


@pytest.mark.parametrize("passes", Passes)
def test_counting_a_log_gives_what_playing_it_gives(passes):
    for seed in range(15):
        random, log = Random(seed), b""
        played = [(deal(seed, passes), None, 0)]  # Position, move, time of the last removal.
        deck = played[0][0].deck
        for at_ms in range(2**32, 2**32 + 300):
            position, move, elapsed_ms = played[-1]
            legal = position.legal_moves()
            if move and (not legal or random.random() < 0.25):
                played.pop()
                assert move_log.move_to_undo(deck, log) == (move, played[-1][2])
                move = UNDO
            else:
                move = random.choice(legal)
                after = position.play(move)
                played.append((after, move, elapsed_ms if after.shape == position.shape else at_ms))
            log += pack_entry(move, at_ms)
            assert move_log.position_after(deck, passes, log) == played[-1][0]
        standing = [move for _, move, _ in played[1:]]
        assert (
            move_log.net_moves(log) == [move for move, _ in move_log.net_entries(log)] == standing
        )


def test_games_with_the_longest_logs_are_listed_read_and_undone(veteran):
    games = veteran.get("/me/games", limit=200)["items"]
    assert [(game["pass_number"], game["stock"]) for game in games] == [(200, 0)] * GAMES
    assert veteran.game(games[0]) == games[0]
    assert veteran.move(games[0], "undo")["stock"] == 1


def test_an_export_is_what_encoding_it_whole_would_give(stage):
    guest = stage.guest()
    games = [guest.deal(seed="1")["id"] for _ in range(51)]
    races = [guest.post("/races", 201, seed="1")["code"] for _ in range(51)]
    answer = guest.request("GET", "/me/export")
    export = msgspec.json.decode(answer.content, type=wire.Export)
    assert msgspec.json.encode(export) == answer.content
    assert [game.id for game in export.games] == games[::-1]
    assert [race.code for race in export.races] == races[::-1]
    assert answer.headers["content-type"] == "application/json"
    assert answer.headers["cache-control"] == "no-store"
    assert json.loads(stage.guest().request("GET", "/me/export").content)["games"] == []


def test_an_export_comes_in_small_chunks_and_reads_its_last_games_last(stage, veteran):
    worker, services = veteran.worker, veteran.worker.services
    caller = worker.run(services.tokens.identify(veteran.token))
    stream = worker.run(services.exporter.export(caller, ""))
    chunks = [worker.run(anext(stream))]
    oldest = veteran.get("/me/games", limit=200)["items"][-1]
    stage.sql("UPDATE games SET difficulty = 'hard' WHERE id = $1", oldest["id"])

    async def read_rest():
        other_work = []
        async for chunk in stream:
            chunks.append(chunk)
            asyncio.get_running_loop().call_soon(other_work.append, len(chunks))
        return other_work

    assert worker.run(read_rest())  # The event loop was free between chunks.
    assert max(map(len, chunks)) < CHUNK_BYTES + 200_000  # One game more.
    last = json.loads(b"".join(chunks))["games"][-1]
    assert (oldest["difficulty"], last["id"], last["difficulty"]) == (None, oldest["id"], "hard")


def test_asking_about_an_export_leaves_the_connection_usable(veteran):
    answer = veteran.request("HEAD", "/me/export")
    assert (answer.status_code, answer.content) == (200, b"")
    assert veteran.get("/me")["id"] == veteran.id


@pytest.mark.parametrize("pages", [0, 1])
def test_an_export_that_meets_an_outage_never_looks_whole(veteran, monkeypatch, pages):
    store = veteran.worker.services.games
    reads = [store.read_all] * pages

    async def read(*arguments, **parameters):
        if not reads:
            raise UnavailableError("The database is not answering")
        return await reads.pop()(*arguments, **parameters)

    monkeypatch.setattr(store, "read_all", read)
    if pages:
        with pytest.raises(httpx.RemoteProtocolError):
            veteran.get("/me/export")
    else:
        veteran.get("/me/export", "unavailable")


def test_an_export_that_is_not_read_holds_up_no_other(stage, veteran):
    signed, http = {"Authorization": f"Bearer {veteran.token}"}, veteran.worker.http
    with http.stream("GET", "/me/export", headers=signed) as unread:
        assert unread.status_code == 200
        assert stage.guest().get("/me/export")["games"] == []
