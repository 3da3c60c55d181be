"""A running service that scenarios are played on."""

import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from random import Random

from benchmarks.speed.deals import stock, stock_known_deals
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.rig import Rig
from benchmarks.speed.routes.calls import Player
from benchmarks.speed.routes.meter import Meter, preload_statement_counter
from pyramid_solitaire.infra.ids import RandomIds

WINNERS = 10
SETTLE_S = 0.06
"""For work that follows an answer, such as telling other workers."""
_DONE = object()


class World:
    def __init__(self, rig, http, meter):
        self.rig, self.meter, self._http = rig, meter, http
        self.ids = RandomIds(Random(2))
        self.stranger = Player(http)

    def guest(self):
        registered = self.stranger.do("POST /players")
        return Player(self._http, registered["token"], registered["player"]["id"])

    def furnish(self):
        """Puts a few players on the boards, and stocks deals so that the solver stays idle."""
        known = {deal["seed_hash"]: deal for deal in stock_known_deals(self.rig, WINNERS)}
        for _ in range(WINNERS):
            winner = self.guest()
            game = winner.do("POST /games", kind="ranked")
            for move in known[game["seed_hash"]]["moves"]:
                game = winner.move(game, move).make()
        stock(self.rig, [self.ids.secret_seed() for _ in range(5000)])
        stock(self.rig, [self.ids.short_seed() for _ in range(5000)], secret=False)

    def play(self, scenario, copies):
        """Plays copies in step. Yields each step's line, its cost a call, and its statements."""
        self._http.close()  # The server may have dropped it while another was being measured.
        scripts, answers = [scenario.script(self) for _ in range(copies)], [None] * copies
        while _DONE not in (calls := list(map(_advance, scripts, answers))):
            time.sleep(SETTLE_S / 2)
            start = self.meter.read()
            answers = [call.make() for call in calls]
            waited_s = time.monotonic() - start.at
            time.sleep(SETTLE_S)
            cost, statements = self.meter.spent_since(start)
            yield calls[0].line, cost._replace(wait_us=1e6 * waited_s) / copies, statements


def _advance(script, answer):
    with suppress(StopIteration):
        return script.send(answer)
    return _DONE


@contextmanager
def open_world(build):
    with scratch_data() as data:
        preload_statement_counter(data)
        with (
            Rig(data, deal_stock=0, build=build) as rig,
            closing(HTTPConnection("127.0.0.1", rig.port, timeout=120)) as http,
            closing(Meter(rig)) as meter,
        ):
            world = World(rig, http, meter)
            world.furnish()
            yield world
