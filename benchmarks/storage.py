"""Measures what each request leaves in Postgres, and what it is charged. See docs/site.md."""

from collections.abc import Callable
from datetime import timedelta
from itertools import count, cycle, islice
from random import Random
from typing import Any
from uuid import uuid4

import click
import structlog

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.storage import starts_unpaid_moves
from pyramid_solitaire.infra.postgres import schema
from tests.support.guest import checked
from tests.support.stage import solution, staged

Request = Callable[[], object]

_SIZE = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
"""
_TIMES = 200
_FEWER_TIMES = {"A game of 200 moves": 40, "A game of 5,000 moves": 1, "A race of 6, played": 30}
_random, _numbers = Random(1), count()


def _text(length: int) -> str:
    """Four bytes a character, which Postgres cannot compress much."""
    return "".join(chr(_random.randrange(0x20000, 0x2A000)) for _ in range(length))


def _shuffling(entries: int) -> list[str]:
    return list(islice(cycle(["draw", "undo"]), entries))


def _requests(stage: Any) -> dict[str, Request]:
    guest, worker = stage.guest(), stage.workers[0]

    def played(moves: list[str], **deal: object) -> Any:
        game = guest.deal(**{"seed": _text(20)} | deal)
        for move in moves:
            stage.clock.jump(timedelta(milliseconds=_random.randrange(40, 4000)))
            if starts_unpaid_moves(game["version"]):
                game = guest.move(game, move)
            else:  # Much quicker than HTTP.
                game = worker.play(guest.token, game, [move])
        return guest.resign(game)

    def imported(entries: int) -> object:
        times = sorted(_random.sample(range(10**10), entries))
        return guest.post(
            "/games/imports",
            201,
            key=str(next(_numbers)),
            seed=_text(20),
            passes="3",
            started_at=wire.timestamp(stage.clock() - timedelta(days=200)),
            log=[{"move": m, "at_ms": t} for m, t in zip(_shuffling(entries), times, strict=True)],
        )

    def first_win() -> object:
        newcomer = stage.guest(_text(32))
        return newcomer.win(newcomer.deal(seed="1"))

    def race(racers: int, **form: object) -> None:
        host, *others = everyone = regulars[:racers]
        lobby = host.post("/races", 201, title=_text(60), **form)
        for racer in others:
            racer.race(lobby, "join")
        host.race(lobby, "start")
        stage.wait(3)
        for racer in everyone:
            game = racer.race_game(lobby)
            racer.resign(worker.play(racer.token, game, solution("1")[:-1]))

    def keyed_deal() -> object:
        key = {"Idempotency-Key": str(uuid4())}
        return checked(guest.request("POST", "/games", key, json={"seed": "1"}), 201)

    def each_of(number: int, request: Callable[[Any], object]) -> Request:
        """For what a player may have only so many of."""
        players = (one for _ in count() for one in [stage.guest()] * number)
        return lambda: request(next(players))

    regulars = stage.guests(6)
    return {
        "A guest": lambda: stage.guest(_text(32)),
        "A guest, and their first win": first_win,
        "A deal": lambda: guest.deal(seed=_text(20)),
        "A deal with an Idempotency-Key": keyed_deal,
        "A game of 200 moves": lambda: played(_shuffling(200)),
        "A game of 5,000 moves": lambda: played(_shuffling(5000)),
        "An import of 1 move": lambda: imported(1),
        "An import of 100 moves": lambda: imported(100),
        "An import of 280 moves": lambda: imported(280),
        "An import of 5,000 moves": lambda: imported(5000),
        "A lobby with 7 rivals": lambda: guest.post("/races", 201, seed="1", rivals=[1] * 7),
        "A race of 6, played": lambda: race(6, seed="1"),
        "A club": each_of(20, lambda one: one.post("/clubs", 201, name=_text(60))),
        "A token": each_of(50, lambda one: one.post("/me/tokens", 201, label=_text(32))),
        "A report": each_of(
            50, lambda one: one.post("/reports", 201, player_id=guest.id, complaint=_text(500))
        ),
        "An app's request": lambda: worker.http.post(
            f"{worker.url}/oauth/device", data={"client_id": _text(64)}
        ).raise_for_status(),
    }


class _Till:
    """Stands in for the limiter's buckets, and adds up what the address is charged."""

    def __init__(self) -> None:
        self.total = 0

    async def check(self, limit: object, _key: str, uses: int = 1) -> None:
        if limit in (limits.STORED.by_address, limits.IMPORTED.by_address):
            self.total += uses


@click.command()
def main() -> None:
    """Prints the bytes that one request stores, and the bytes that it is charged."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    with staged(database_connections=5) as stage:
        till, limiter = _Till(), stage.workers[0].services.limiter
        limiter.check = limiter.adjust = till.check

        for table in schema.metadata.tables:
            off = "autovacuum_enabled = false"
            stage.sql(f"ALTER TABLE {table} SET ({off}, toast.{off})")
        stage.sql("VACUUM FULL")

        def size() -> int:
            return int(stage.sql(_SIZE)[0][0])

        click.echo("| Request | Before a vacuum | Kept | Charged |\n|---|---|---|---|")
        for name, request in _requests(stage).items():
            before, till.total, repeats = size(), 0, _FEWER_TIMES.get(name, _TIMES)
            for _ in range(repeats):
                request()
            peak = size()
            stage.sql("VACUUM FULL")
            figures = (peak - before, size() - before, till.total)
            click.echo(f"| {name} | {' | '.join(f'{each // repeats:,}' for each in figures)} |")


if __name__ == "__main__":
    main()
