"""What each of the socket's short cuts saves of a worker's CPU time for a move.

    python -m benchmarks.short_cuts [--sockets 200] [--rounds 300]

One real worker serves a group of sockets for each variant: as it is, and with one short cut
switched off. The groups play the same whole games, deals and wins included. In a round they
take turns in random order, and in a turn each socket makes one move. So a turn is compared with
the same work, done by the same process a moment apart, and a busy machine disturbs both alike.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import socket
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from random import Random
from statistics import median, quantiles
from types import SimpleNamespace
from unittest.mock import patch

from websockets.frames import Opcode

from benchmarks.speed.deals import winning_deals
from benchmarks.speed.report import markdown
from pyramid_solitaire.cli import worker
from pyramid_solitaire.settings import Settings
from tests.support.raw_socket import RawSocket, frame
from tests.support.stores import fresh_database, shared_redis_url, stop_stores

AS_IT_IS = "Nothing"
CONTROL = "Nothing again, to show the noise"
MOVES_IN_A_GAME = 68


def variants():
    """The replacements that switch each short cut off, as (owner, attribute, replacement).

    They are in force during their group's turns. A socket may finish a step just after its turn,
    so each has to be harmless to the sockets of the other groups.
    """
    from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

    from pyramid_solitaire.api.socket import endpoint, frames
    from pyramid_solitaire.infra.server import channel, websocket
    from pyramid_solitaire.infra.server.websocket import WebSocketProtocol

    same_task = SimpleNamespace(**vars(asyncio) | {"create_task": lambda work: work})
    reading = (WebSocketProtocol, "data_received", WebSocketsSansIOProtocol.data_received)
    writing = (channel, "text_frame", lambda text: frame(text, mask=False))
    return {
        AS_IT_IS: [],
        CONTROL: [],
        "Frames, both ways": [reading, writing],
        "Frames read": [reading],
        "Frames written": [writing],
        "An inbox in place of a queue": [(websocket, "Inbox", asyncio.Queue)],
        "A task for each socket": [(endpoint, "asyncio", same_task)],
        "Decoding moves strictly first": [(frames, "_decode", lambda _: None)],
    }


def run_worker(listener, supervisor, control):
    """The service's own worker, and a thread that switches variants and reads the CPU time."""
    os.setsid()  # A worker ends its process group when its supervisor goes.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # The log is written, as in service.

    def obey():
        control.recv()
        known, patches = variants(), ExitStack()
        control.send(list(known))
        while True:
            if name := control.recv():
                patches.close()
                for replacement in known[name]:
                    patches.enter_context(patch.object(*replacement))
            control.send(time.process_time())

    threading.Thread(target=obey, daemon=True).start()
    worker.main(listener, supervisor)


@contextmanager
def running_worker():
    """Its port, and a function that asks its controlling thread."""
    spawn = multiprocessing.get_context("spawn")
    with (
        fresh_database() as database_url,
        tempfile.TemporaryDirectory() as metrics,
        patch.dict(os.environ, PROMETHEUS_MULTIPROC_DIR=metrics),
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        settings = Settings(
            database_url=database_url,
            redis_url=shared_redis_url(),
            rate_limits=False,
            bot_win_s=0,
            deal_stock=0,
        )
        (supervisor, its_supervisor), (control, its_control) = socket.socketpair(), spawn.Pipe()
        process = spawn.Process(target=run_worker, args=(listener, its_supervisor, its_control))
        process.start()
        its_supervisor.close()
        its_control.close()

        def ask(order):
            control.send(order)
            return control.recv()

        try:
            supervisor.sendall(settings.model_dump_json().encode() + b"\n")
            assert supervisor.recv(16), "The worker could not start"
            yield listener.getsockname()[1], ask
        finally:
            process.terminate()
            process.join()
            supervisor.close()


class Player:
    """Wins one game after another on a socket."""

    def __init__(self, http, deals):
        self._http, self._deals, self._moves, self._headers = http, deals, [], {}
        token = self._post("/players")["token"]
        self._headers = {"Authorization": f"Bearer {token}"}
        self._socket = RawSocket(f"http://{http.host}:{http.port}/api/v1/ws")
        self._send(type="hello", token=token)
        self.read_reply()

    def deal_if_won(self):
        if not self._moves:
            deal = next(self._deals)
            self._game_id = self._post("/games", seed=deal["seed"], passes=deal["passes"])["id"]
            self._moves = list(enumerate(deal["moves"]))

    def send_move(self):
        version, move = self._moves.pop(0)
        self._send(type="move", game_id=self._game_id, move=move, version=version)

    def read_reply(self):
        while (reply := self._socket.read()).opcode is Opcode.PING:
            self._socket.write(frame(reply.data, Opcode.PONG))
        assert reply.data.startswith((b'{"type":"game"', b'{"type":"welcome"')), reply.data

    def _send(self, **message):
        self._socket.write(frame(json.dumps(message | {"id": 1}, separators=",:").encode()))

    def _post(self, path, **form):
        self._http.request("POST", f"/api/v1{path}", json.dumps(form).encode(), self._headers)
        return json.load(self._http.getresponse())


def move_once_each(players):
    for step in (Player.deal_if_won, Player.send_move, Player.read_reply):
        for player in players:
            step(player)


def measure(sockets, rounds):
    """For each variant, the worker's CPU seconds a move in each round."""
    deals, random = winning_deals(min(sockets, 20)), Random(1)
    with running_worker() as (port, ask), closing(HTTPConnection("127.0.0.1", port)) as http:
        groups = {name: [] for name in ask("names")}
        # The players begin one after another, so that each turn has its share of deals and wins.
        for move in range(1, MOVES_IN_A_GAME + 1):
            for name, players in groups.items():
                ask(name)
                while len(players) < sockets * move // MOVES_IN_A_GAME:
                    players.append(Player(http, islice(cycle(deals), len(players), None)))
                move_once_each(players)
        costs = {name: [] for name in groups}
        for _ in range(rounds):
            for name in random.sample(list(groups), len(groups)):
                began = ask(name)
                move_once_each(groups[name])
                costs[name].append((ask(None) - began) / sockets)
        return costs


def row(name, costs, usual_costs):
    """The gain is the share of the CPU time without the short cut that it saves."""
    gains = [1 - usual / cost for cost, usual in zip(costs, usual_costs, strict=True)]
    random = Random(1)
    resampled = [median(random.choices(gains, k=len(gains))) for _ in range(2000)]
    low, *_, high = quantiles(resampled, n=40)
    return name, f"{1e6 * median(costs):.0f}", f"{median(gains):.1%}", f"{low:.1%} to {high:.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sockets", type=int, default=200, help="for each variant")
    parser.add_argument("--rounds", type=int, default=300)
    try:
        costs = measure(**vars(parser.parse_args()))
    finally:
        stop_stores()
    headings = ("Switched off", "Worker µs a move", "Median gain", "95% interval")
    print(markdown(headings, [row(name, costs[name], costs[AS_IT_IS]) for name in costs]))


if __name__ == "__main__":
    main()
