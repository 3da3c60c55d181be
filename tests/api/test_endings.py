"""Games that end at the same moment each count for themselves."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from random import Random

from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.rules import Passes, Position, shuffle
from pyramid_solitaire.wire.errors import GameOverError
from tests.support.guest import running_race


def before_the_end(guest, moves, **form):
    game = guest.deal(**form)
    *most, last = moves(game)
    return guest, guest.worker.play(guest.token, game, most), last


def at_once(stage, *last_moves):
    worker = stage.workers[0]

    async def together():
        move = worker.services.referee.move
        made = (move(one.id, game["id"], last, game["version"]) for one, game, last in last_moves)
        return await asyncio.gather(*made, return_exceptions=True)

    return worker.run(together())


def test_wins_losses_and_second_attempts_that_end_together_are_counted_apart(stage):
    def until_stuck(game):
        position, moves = Position.deal(shuffle(stage.seed_of(game)), Passes(game["passes"])), []
        while not position.stuck:
            moves.append(position.legal_moves()[-1])
            position = position.play(moves[-1])
        return moves

    winner, loser, repeater, newcomer = stage.guests(4)
    for guest in (winner, loser):
        guest.win(guest.deal(kind="ranked"))
    repeater.resign(repeater.move(repeater.deal(seed="1"), "draw"))
    ended = at_once(
        stage,
        before_the_end(winner, stage.solution, kind="ranked"),
        before_the_end(loser, until_stuck, kind="ranked"),
        before_the_end(repeater, stage.solution, seed="1"),
        before_the_end(newcomer, stage.solution, seed="1"),
    )
    assert [game.end_reason for game in ended] == ["cleared", "stuck", "cleared", "cleared"]

    counts = [(s["won"], s["lost"], s["streak"]) for s in (g.stats() for g in (winner, loser))]
    assert counts == [(2, 0, 2), (1, 1, 0)]
    loser.win(loser.deal(kind="ranked"))
    assert values(winner.board(board="streak")) == {winner.id: 2, loser.id: 1}
    assert values(winner.board(board="deal", seed="1")) == {newcomer.id: 28, repeater.id: 0}


def test_two_games_of_one_player_and_a_resigned_one_do_not_spoil_a_batch(stage):
    double, quitter = stage.guests(2)
    first, second, resigned = (
        before_the_end(guest, stage.solution, seed="1") for guest in (double, double, quitter)
    )
    far = stage.add_worker(redis_url="unix:///nonexistent/redis.sock")
    quitter.on(far).resign(resigned[1])
    *won, refused = at_once(stage, first, second, resigned)
    assert [(game.end_reason, game.first_attempt) for game in won] == [
        ("cleared", True),
        ("cleared", False),
    ]
    assert isinstance(refused, GameOverError)
    assert (double.stats()["won"], quitter.stats()["won"], quitter.stats()["lost"]) == (2, 0, 1)


def test_a_locked_player_holds_up_nobody_elses_ending(stage):
    held, free = (before_the_end(guest, stage.solution, seed="1") for guest in stage.guests(2))
    worker = stage.workers[0]

    async def while_one_is_locked():
        move = worker.services.referee.move
        other = await connect(stage.database_url)
        await other.execute("BEGIN")
        await other.execute("SELECT FROM players WHERE id = $1 FOR NO KEY UPDATE", held[0].id)
        late, prompt = (
            asyncio.create_task(move(one.id, game["id"], last, game["version"]))
            for one, game, last in (held, free)
        )
        ended = [await prompt]
        await other.close()
        return [*ended, await late]

    assert [game.end_reason for game in worker.run(while_one_is_locked())] == ["cleared"] * 2


def values(board):
    return {entry["player"]["id"]: entry["value"] for entry in board["items"]}


def test_races_that_share_their_players_and_end_at_once_on_many_workers_each_count_once(stage):
    racers = stage.guests(3)
    games = []
    for number in range(8):
        race = running_race(*racers[number % 3 :], *racers[: number % 3])
        games += [(one, one.move(one.race_game(race), "draw")) for one in racers]
    Random(1).shuffle(games)
    workers = cycle([*stage.workers, stage.add_worker(), stage.add_worker()])
    with ThreadPoolExecutor(len(games)) as pool:
        resigned = [pool.submit(one.on(next(workers)).resign, game) for one, game in games]
    assert [each.result()["status"] for each in resigned] == ["lost"] * 24
    for one in racers:
        assert one.stats()["lost"] == 8
        changes = [race["me"]["rating_change"] for race in one.get("/me/races")["items"]]
        assert (len(changes), changes.count(None)) == (8, 3)  # A pair is rated five times a day.
