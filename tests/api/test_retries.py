"""Versions make it safe to send a move again, by any path and to any worker."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle

import psutil
import pytest

from tests.support.guest import Guest
from tests.support.serve import Serve, wait_until
from tests.support.stage import Remote, solution


def test_a_resent_draw_turns_one_card(stage, guest):
    other = guest.on(stage.add_worker())
    dealt = guest.deal(seed="1")
    drawn = guest.move(dealt, "draw")
    with guest.socket() as near, other.socket() as far:
        again = [guest.move(dealt, "draw"), other.move(dealt, "DRAW")]
        again += [socket.move(dealt, "draw")["game"] for socket in (near, far)]
    assert again == [drawn] * 4
    assert (drawn["stock"], drawn["version"]) == (23, 1)


def test_a_resent_move_answers_the_current_game_even_after_the_end(guest):
    dealt = guest.deal(kind="ranked")
    won = guest.win(dealt)
    moves = guest.stage.solution(won)
    assert guest.move(dealt, moves[0]) == won
    assert guest.move(won | {"version": won["version"] - 1}, moves[-1]) == won
    assert (guest.stats()["won"], guest.board(board="wins")["items"][0]["value"]) == (1, 1)


def test_a_resent_undo_takes_back_one_move(guest):
    game = guest.play(guest.deal(seed="1"), ["draw", "draw"])
    assert guest.move(game, "undo") == guest.move(game, "undo")
    assert guest.game(game)["moves"] == 1


def test_a_move_that_follows_a_lost_one_is_refused_with_the_current_game(guest):
    game = guest.deal(seed="1")
    assert guest.move(game | {"version": 1}, "KC", "stale_version")["game"] == game


def test_another_move_on_a_used_version_is_stale(guest):
    dealt = guest.deal(seed="1")
    drawn = guest.move(dealt, "draw")
    assert guest.move(dealt, "KC", "stale_version")["game"] == drawn


def test_of_simultaneous_moves_on_one_version_one_wins(stage, guest):
    other = guest.on(stage.add_worker())
    tries = [(one, move) for one in (guest, other) for move in ("KC", "draw", "3D+TC", "draw")]
    with ThreadPoolExecutor(len(tries)) as pool:
        for _ in range(5):
            path = f"/games/{guest.deal(seed='1')['id']}"

            def send(one, move, path=path):
                return one.request("POST", f"{path}/moves", json={"move": move, "version": 0})

            answers = list(pool.map(send, *zip(*tries, strict=True)))
            accepted = {
                move for (_, move), got in zip(tries, answers, strict=True) if got.is_success
            }
            assert len(accepted) == 1
            assert {got.status_code for got in answers} == {200, 409}
            assert guest.get(path)["version"] == 1


def test_a_worker_whose_copies_are_behind_asks_postgres_before_refusing(stage, guest):
    other = guest.on(stage.add_worker(redis_url="unix:///nonexistent/redis.sock"))
    game = guest.deal(seed="1")
    for one, move in zip(cycle([guest, other, other]), solution("1")):
        game = one.move(game, move)
    assert game["status"] == "won"


def test_after_a_failover_that_lost_a_move_no_worker_builds_on_its_own_copy(stage, guest):
    dealt = guest.deal(seed="1")
    guest.move(dealt, "draw")
    stage.sql("UPDATE games SET log = '', version = 0, moves = 0")
    other = guest.on(stage.add_worker(redis_url="unix:///nonexistent/redis.sock"))
    without_king = other.move(dealt, "KC")
    guest.move(without_king, "KC", "illegal_move")
    assert guest.game(dealt) == without_king


def test_a_worker_whose_copy_predates_a_hint_still_answers_assisted(stage, guest):
    game = guest.move(guest.deal(seed="1"), "draw")
    guest.on(stage.add_worker()).post(f"/games/{game['id']}/hint")
    assert guest.move(game, "draw")["assisted"] is True


@pytest.mark.parametrize("draws", [1, 20])
def test_a_live_session_lets_another_worker_take_a_game_over(stage, guest, draws):
    game = guest.play(guest.deal(seed="1"), ["KC", *["draw"] * draws])
    worker = stage.add_worker()
    sessions = worker.services.referee.sessions
    live = wait_until(
        lambda: (
            (found := worker.run(sessions.fetch(game["id"]))) and found.version > draws and found
        )
    )
    assert live == worker.run(worker.services.games.find(game["id"]))


def test_with_two_worker_processes_rest_and_two_sockets_play_one_game(database_url, redis_url):
    settings = {"workers": 2, "deal_stock": 0, "rate_limits": "off"}
    with Serve(database_url=database_url, redis_url=redis_url, **settings) as serve:
        remote = Remote(serve.url)
        guest = Guest(None, remote, Guest(None, remote).post("/players", 201)["token"])
        game = guest.deal(seed="1")
        with ExitStack() as stack:
            sockets = socket_on_each_worker(stack, serve, guest)
            for socket in sockets:
                socket.ask("watch", game_id=game["id"])
            paths = [guest.move, *(lambda *move, on=on: on.move(*move)["game"] for on in sockets)]
            for index, move in enumerate(solution("1")):
                after = paths[index % 3](game, move)
                assert after["version"] == game["version"] + 1
                assert paths[(index + 1) % 3](game, move) == after
                game = after
            assert game["status"] == "won"
            for socket in sockets:
                while socket.received[-1]["game"] != game:
                    socket.receive()
                versions = [got["game"]["version"] for got in socket.received if "game" in got]
                assert versions == sorted(versions)


def socket_on_each_worker(stack, serve, guest):
    """Holds one worker still at a time, so that the other takes the connection."""
    sockets = []
    wait_until(lambda: len(serve.worker_pids()) == 2)
    for worker in map(psutil.Process, serve.worker_pids()):
        worker.suspend()
        try:
            sockets.append(stack.enter_context(guest.socket()))
        finally:
            worker.resume()
    return sockets
