"""A running service that scenarios are played on."""

import time
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from random import Random

from benchmarks.speed.deals import stock, stock_known_deals
from benchmarks.speed.fill import CLUB_ID, copy_of_filled_data
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.population import LAST_DAY, heavy_player_and_rival, token_of
from benchmarks.speed.rig import Rig
from benchmarks.speed.routes.calls import Player
from benchmarks.speed.routes.meter import Meter, preload_statement_counter
from pyramid_solitaire.infra.ids import RandomIds

WINNERS = 10
SETTLE_S = 0.06
"""For work that follows an answer, such as telling other workers."""
_DONE = object()
_MAKE_ROOM_IN_CLUB = """
    DELETE FROM club_members WHERE player_id IN (
        SELECT player_id FROM club_members WHERE player_id <> $1 ORDER BY player_id OFFSET 479
    )
"""


class World:
    """An empty service."""

    club_id = None

    def __init__(self, rig, http, meter):
        self.rig, self.meter, self._http = rig, meter, http
        self.statements = {}
        """For each line, how often a call ran each statement."""
        self.ids = RandomIds(Random(2))
        self.stranger = Player(http)

    @property
    def month(self):
        return f"{datetime.now(UTC):%Y-%m}"

    def signed_in(self, token, player_id):
        return Player(self._http, token, player_id)

    def guest(self):
        registered = self.stranger.do("POST /players")
        return self.signed_in(registered["token"], registered["player"]["id"])

    player = rival = guest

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
        """Plays copies in step. Yields each step's line, and what one call of it cost."""
        self._http.close()  # The server may have dropped it while another was being measured.
        scripts, answers = [scenario.script(self) for _ in range(copies)], [None] * copies
        while _DONE not in (calls := list(map(_advance, scripts, answers))):
            time.sleep(SETTLE_S / 2)
            start = self.meter.read()
            answers = [call.make() for call in calls]
            waited_s = time.monotonic() - start.at
            time.sleep(SETTLE_S)
            cost, statements = self.meter.spent_since(start)
            self.statements[calls[0].line] = {text: n / copies for text, n in statements.items()}
            yield calls[0].line, cost._replace(wait_us=1e6 * waited_s) / copies


class History(World):
    """The filled history, whose heavy player owns its club."""

    club_id = CLUB_ID
    month = f"{LAST_DAY:%Y-%m}"

    def __init__(self, games, *parts):
        super().__init__(*parts)
        self._heavy_id, self._rival_id = heavy_player_and_rival(games)

    def player(self):
        return self.signed_in(token_of(self._heavy_id), self._heavy_id)

    def rival(self):
        return self.signed_in(token_of(self._rival_id), self._rival_id)

    def furnish(self):
        super().furnish()
        self.rig.sql(_MAKE_ROOM_IN_CLUB, self._heavy_id)


def _advance(script, answer):
    with suppress(StopIteration):
        return script.send(answer)
    return _DONE


@contextmanager
def open_world(build, games=0):
    with copy_of_filled_data(games, build) if games else scratch_data() as data:
        preload_statement_counter(data)
        with (
            Rig(data, deal_stock=0, build=build) as rig,
            closing(HTTPConnection("127.0.0.1", rig.port, timeout=120)) as http,
            closing(Meter(rig)) as meter,
        ):
            world = History(games, rig, http, meter) if games else World(rig, http, meter)
            world.furnish()
            yield world
