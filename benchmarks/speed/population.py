"""Rows for a service with a history: 90 days, and ten finished games a player.

The last day is a rush, so that even the boards of one day or one deal are large: 60% of all
players take its three-pass daily, 50% try one famous seed, and 40% play a ranked game. Before
that, games are 35% practice, 35% ranked, 10% daily and 20% in races of four, with the keenest
tenth of the players playing about a third. Modes are 70% three passes, 20% unlimited and 10%
one; 55% of games are won, and the rest resigned part way. One player in fifty is a bot.

One heavy player also has up to 3,000 more games alone and 3,000 more races, among the 500 keenest.
Two thirds of those races are against the same rival.

Every log is a legal game on its deck. The decks come from a small solved pool, so they do not
follow from the rows' seeds.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from random import Random

from benchmarks.speed.deals import winning_deals
from pyramid_solitaire.games.packing import ENTRY_BYTES, pack_deck, pack_entry
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.rules import Passes, shuffle

LAST_DAY = datetime(2025, 6, 29, tzinfo=UTC)
"""A Sunday late in a month, so its week and its month are full. Fixed, so a fill never ages."""
FAMOUS_SEED = "pizza-night"
DAYS = 90
NEVER = datetime(2999, 1, 1, tzinfo=UTC)
MODES = [Passes.THREE] * 7 + [Passes.UNLIMITED] * 2 + [Passes.ONE]
KINDS = ["practice"] * 7 + ["ranked"] * 7 + ["daily"] * 2 + ["race"]  # A race is four games.
HEAVY_RACES = 3000
CIRCLE = 40
"""Players race within circles of this many."""

COLUMNS = {
    "players": "id name bot created_at sweep_at",
    "tokens": "id player_id digest created_at",
    "races": "code passes seed deck creator_id host_id created_at changed_at starts_at ends_at"
    " finished_at revision time_limit_s max_players secret cancelled start verdict",
    "seats": "race_code player_id joined_at rated_on rating_change ready gone",
    "games": "id player_id kind passes seed deck log race_code date started_at expires_at"
    " finished_at elapsed_ms version moves cleared end_reason secret revision revealed assisted"
    " first_attempt",
    "dailies": "date passes seed deck revealed",
    "stats": "player_id passes won lost mu sigma rating rated_at",
}


def token_of(player_id):
    return f"pyr_{player_id}"


def heavy_player_and_rival(games):
    """The first two ids that a `Population` of that size draws."""
    ids = RandomIds(Random(games))
    return ids.id(), ids.id()


class Population:
    def __init__(self, games):
        self._games = games
        self._random = Random(games)
        self._ids = RandomIds(self._random)
        self._players = [self._ids.id() for _ in range(games // 10)]
        pool_size = min(games // 500 + 1, 20)
        self._pool = {
            passes: [_packed(deal) for deal in winning_deals(pool_size, passes)]
            for passes in Passes
        }
        self._rows = {table: [] for table in COLUMNS}
        self._played = 0
        self._results = Counter()
        self._rated_at = {}
        self._dailies = {}
        self._dailies_taken = set()

    def batches(self):
        """Pairs of a table and rows, in the order of time."""
        self._enrol()
        rush = [("daily", 0.6), ("famous", 0.5), ("ranked", 0.4)]
        before = self._games - sum(int(share * len(self._players)) for _, share in rush)
        heavy = min(self._games // 20, HEAVY_RACES)
        for day in range(1, DAYS):
            midnight = LAST_DAY - timedelta(days=DAYS - day)
            for _ in range(heavy * day // (DAYS - 1) - heavy * (day - 1) // (DAYS - 1)):
                self._play("heavy race", 0, Passes.THREE, midnight)
                self._play("ranked", 0, self._random.choice(MODES), midnight)
            # The heavy player's games that are still to come keep their places.
            to_come = 5 * (heavy - heavy * day // (DAYS - 1))
            quota = min(before * day // (DAYS - 1), before - to_come)
            while self._played < quota:
                kind = self._random.choice(KINDS) if quota - self._played >= 4 else "ranked"
                index = int(len(self._players) * self._random.random() ** 2)
                self._play(kind, index, self._random.choice(MODES), midnight)
            yield from self._take_rows()
        for kind, share in rush:
            everyone = range(len(self._players))
            for index in self._random.sample(everyone, int(share * len(everyone))):
                self._play(kind, index, Passes.THREE, LAST_DAY)
        self._sum_up()
        yield from self._take_rows()

    def _take_rows(self):
        rows, self._rows = self._rows, {table: [] for table in COLUMNS}
        return [(table, rows[table]) for table in COLUMNS if rows[table]]

    def _enrol(self):
        joined = LAST_DAY - timedelta(days=DAYS)
        for index, player in enumerate(self._players):
            digest = sha256(token_of(player).encode()).digest()
            self._rows["players"].append(
                (player, f"Player {index}", index % 50 == 49, joined, NEVER)
            )
            self._rows["tokens"].append((self._ids.id(), player, digest, joined))

    def _play(self, kind, index, passes, midnight):
        player, date = self._players[index], midnight.date()
        at = midnight + timedelta(seconds=82_800 * self._random.random())
        deal = self._random.choice(self._pool[passes])
        if kind == "race":
            circles = max(len(self._players) // CIRCLE, 1)
            circle = self._players[index % circles :: circles]
            self._race(self._random.sample(circle, 4), passes, deal, at)
        elif kind == "heavy race":
            rivals = self._random.sample(self._players[2:500], 3)
            if self._random.random() < 2 / 3:
                rivals[0] = self._players[1]
            self._race([player, *rivals], passes, deal, at)
        elif kind == "daily":
            if (date, passes) not in self._dailies:
                seed = self._ids.secret_seed()
                self._dailies[date, passes] = seed, deal
                self._rows["dailies"].append((date, passes, seed, deal[0], True))
            if (player, date, passes) not in self._dailies_taken:
                self._dailies_taken.add((player, date, passes))
                self._game(player, kind, passes, *self._dailies[date, passes], at, date=date)
        elif kind == "famous":
            self._game(player, "practice", passes, FAMOUS_SEED, self._pool[passes][0], at)
        else:
            seed = self._ids.secret_seed() if kind == "ranked" else self._ids.short_seed()
            self._game(player, kind, passes, seed, deal, at)

    def _race(self, racers, passes, deal, at):
        code, seed, end = (
            self._ids.race_code(),
            self._ids.secret_seed(),
            at + timedelta(minutes=10),
        )
        times = (at, end, at, end, end)
        settings = (9, 600, 16, True, False, "together", "winnable")
        self._rows["races"].append(
            (code, passes, seed, deal[0], racers[0], racers[0], *times, *settings)
        )
        for player in racers:
            change = self._random.randint(-40, 40)
            self._rows["seats"].append((code, player, at, at.date(), change, True, False))
            self._rated_at[player, passes] = end
            self._game(player, "race", passes, seed, deal, at, race_code=code)

    def _game(self, player, kind, passes, seed, deal, at, race_code=None, date=None):
        deck, log, cleared = deal
        won = self._random.random() < 0.55
        moves = len(cleared) if won else self._random.randrange(len(cleared) // 2, len(cleared))
        elapsed_ms = int(moves * self._random.uniform(900, 5000))
        cards = (seed, deck, log[: moves * ENTRY_BYTES])
        times = (at, at + timedelta(hours=1), at + timedelta(milliseconds=elapsed_ms), elapsed_ms)
        result = (moves + (not won), moves, cleared[moves - 1], "cleared" if won else "resigned")
        flags = (kind != "practice", 0, True, False, True)
        self._rows["games"].append(
            (
                self._ids.id(),
                player,
                kind,
                passes,
                *cards,
                race_code,
                date,
                *times,
                *result,
                *flags,
            )
        )
        self._results[player, passes, won] += 1
        self._played += 1

    def _sum_up(self):
        for player, passes in dict.fromkeys(key[:2] for key in self._results):
            counts = (self._results[player, passes, won] for won in (True, False))
            rating = (None,) * 4
            if rated_at := self._rated_at.get((player, passes)):
                mu = self._random.gauss(25, 4)
                rating = (mu, 6.0, round(40 * mu), rated_at)
            self._rows["stats"].append((player, passes, *counts, *rating))


def _packed(deal):
    log = b"".join(pack_entry(move, 900 * turn) for turn, move in enumerate(deal["moves"], 1))
    return pack_deck(shuffle(deal["seed"])), log, deal["cleared"]
