"""All that the clients sent and were told, and the promises seen broken as it happened."""

from collections import Counter, defaultdict
from contextlib import contextmanager
from enum import StrEnum
from time import monotonic
from typing import NamedTuple

COPY_LAG_S = 5
"""Without Redis a worker compares its copies every two seconds, and may wait on Redis first."""


class Broken(StrEnum):
    LOST = "an acknowledged change was lost"
    UNSENT = "a move was applied twice, or never sent"
    REPLAY = "a stored game does not replay"
    SNAPSHOT = "a client was shown a state that never was"
    RACE = "a race did not finish exactly once"
    RATING = "ratings differ from a recomputation"
    SERIES = "a series differs from a recomputation"
    FEED = "an event was missed, repeated or never caused"
    STATS = "statistics differ from a recomputation"
    BOARD = "a board differs from a recomputation"
    BACKWARDS = "a version went down on a socket"
    WATCHER = "a watcher did not end on the true state"
    ANSWER = "an answer was wrong or missing"
    TIME = "a move was stored with a time at which it was not made"
    UNWRITABLE = "a Postgres that takes no writes was not reported as such, once"
    CRASH = "the server failed by itself"


class Violation(NamedTuple):
    broken: Broken
    detail: str


class Unwritable(NamedTuple):
    """What was seen while Postgres took no writes."""

    cause: str
    """Words that each refusal has to hold."""
    refusal: str
    readiness: list[dict]
    log: str
    workers: int
    """How many ran at some time in it."""


def _face_down(table):
    return table["stock"] == 24 and not any(table["pyramid"])


def _resigned_in_countdown(game):
    """Its cards stay face down until the race begins."""
    return _face_down(game) and (game["finished_at"] or "never") < game["started_at"]


def table_of(game):
    """A game's snapshot, boiled down: a long run sees too many to keep them whole."""
    piles = tuple(game["pyramid"]), tuple(game["waste"]), game["stock"]
    return hash((*piles, game["moves"], game["cleared"], game["pass_number"], game["end_reason"]))


def piles_of(table):
    """A racer's table, whichever of its waste cards were shown."""
    return hash(
        (tuple(table["pyramid"]), len(table["waste"]), table["stock"], table["pass_number"])
    )


def outcome_of(snapshot):
    """What a watcher has to arrive at. A daily is revealed by the date, so that is left out."""
    if "code" not in snapshot:
        return snapshot["version"], snapshot["revealed"] or snapshot["kind"] == "daily"
    fields = "id", "rank", "cleared", "moves", "elapsed_ms", "rating_change", "game_id"
    ranked = [racer for racer in snapshot["players"] if racer["rank"]]
    return snapshot["status"], tuple(tuple(racer[name] for name in fields) for racer in ranked)


def key_of(snapshot):
    return snapshot.get("code") or snapshot["id"]


class History:
    def __init__(self):
        self.tokens = {}
        self.sent = defaultdict(set)
        """By game: each version and move that was sent, whatever came of it."""
        self.acknowledged = defaultdict(set)
        self.first_sent_at, self.first_acknowledged_at = {}, {}
        """By game, version and move, on a clock that the nemesis leaves alone."""
        self.shown = defaultdict(set)
        """By game: each version that a client saw, with its table."""
        self.piles_shown = defaultdict(set)
        """By race and racer: what others were shown of that table."""
        self.feeds = []
        """Each is a player's id, where their feed began and ended, and what it carried."""
        self.newest = {}
        """By game or race: the highest version that any client has seen."""
        self._risen_at = defaultdict(list)
        self.seats = set()
        self.results = defaultdict(set)
        self.rematches = defaultdict(set)
        self.last_seen = []
        """What each watcher was left looking at."""
        self.outages = {"postgres": [], "redis": [], "network": []}
        """Each is its start and its end, which is None while it lasts."""
        self._stops, self._stopped_at, self._stopped_s = 0, 0, 0
        self.failovers = []
        """Each is its kind, when it began, and when another host was the primary."""
        self.unwritable = []
        self.counts = Counter()
        self.violations = []

    def violate(self, broken, detail):
        self.violations.append(Violation(broken, detail))

    def is_out(self, store):
        outages = self.outages[store]
        return bool(outages) and outages[-1][1] is None

    def time_with_postgres(self):
        """A clock that stands still while nothing can be expected of the service."""
        return (self._stopped_at if self._stops else monotonic()) - self._stopped_s

    @contextmanager
    def outage(self, of):
        span, stops = [monotonic(), None], of != "redis"
        self.outages[of].append(span)
        if stops and not self._stops:
            self._stopped_at = span[0]
        self._stops += stops
        try:
            yield
        finally:
            span[1] = monotonic()
            self._stops -= stops
            if stops and not self._stops:
                self._stopped_s += span[1] - self._stopped_at

    def send(self, game_id, version, move):
        self.sent[game_id].add((version, move))
        self.first_sent_at.setdefault((game_id, version, move), monotonic())

    def acknowledge(self, game_id, version, move):
        self.first_acknowledged_at.setdefault((game_id, version, move), monotonic())
        self.acknowledged[game_id].add((version, move))
        if self.is_out("redis"):
            self.counts["moves acknowledged without Redis"] += 1

    def floor_of_a_copy(self, code):
        """A race's `watch` is answered from the worker's copy, which is behind as pushes are."""
        by = self.time_with_postgres() - COPY_LAG_S
        return max((version for at, version in self._risen_at[code] if at <= by), default=0)

    def see(self, snapshot, floor=0):
        """`floor` is the newest version that anyone had seen before this one was asked for."""
        key, version = key_of(snapshot), snapshot["version"]
        if version < floor:
            self.violate(Broken.LOST, f"{key} was at version {floor}, and later at {version}")
        if version > self.newest.get(key, 0):
            self.newest[key] = version
            self._risen_at[key].append((self.time_with_postgres(), version))
        if "code" in snapshot:
            self._see_race(snapshot)
        elif snapshot["status"] != "waiting" and not _resigned_in_countdown(snapshot):
            self.shown[key].add((version, table_of(snapshot)))

    def see_tables(self, code, tables):
        for table in tables:
            if not _face_down(table):
                self.piles_shown[code, table["player_id"]].add(piles_of(table))
                self.counts["tables looked at"] += 1

    def see_in_order(self, snapshot, versions):
        """`versions` holds the last that one socket carried of each game and race."""
        key, version = key_of(snapshot), snapshot["version"]
        if version < versions.get(key, 0):
            self.violate(Broken.BACKWARDS, f"{key}: {versions[key]}, then {version}")
        versions[key] = version

    def refused(self, problem, floor):
        if problem.get("game"):
            self.see(problem["game"], floor)
        if problem["status"] == 503:
            self.counts["answers of 503"] += 1
            if not problem.get("retry_after_s"):
                self.violate(Broken.ANSWER, f"a 503 does not say when to retry: {problem}")
        elif problem["status"] >= 500:
            self.violate(Broken.CRASH, str(problem))

    def _see_race(self, race):
        if race["format"] != "quick" or race["starts_at"]:  # Its lobby drops whoever seems away.
            self.seats.update((race["code"], racer["id"]) for racer in race["players"])
        if race["status"] == "finished":
            self.results[race["code"]].add(outcome_of(race))
        if race["rematch_code"]:
            self.rematches[race["code"]].add(race["rematch_code"])
