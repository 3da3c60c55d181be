"""No seed or card reaches anyone early: in an answer, a push, a page, a metric or a log."""

import io
import logging
import re
from contextlib import ExitStack, contextmanager, redirect_stderr
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pytest
import structlog

from pyramid_solitaire.games.packing import pack_deck
from pyramid_solitaire.infra.logs import configure_logging
from pyramid_solitaire.rules import PLACES, Position, shuffle
from pyramid_solitaire.settings import Settings
from tests.model.ledger import MILLISECOND
from tests.model.town import two_workers
from tests.model.witness import CARD, Witness
from tests.support.guest import running_race

TYPED_SEED = "a-seed-that-the-host-typed"
MOST_DRAWS = 10
PAGES = Path(__file__).parents[2] / "clients/web"
DEALERS = ("games.play.dealer", "games.daily.store", "races.model.deal")


@pytest.fixture
def log():
    root, written = logging.getLogger(), io.StringIO()
    handlers, level, config = root.handlers[:], root.level, structlog.get_config()
    with redirect_stderr(written):
        configure_logging(Settings(log_level="debug", log_format="json"))
    yield written
    structlog.configure(**config)
    root.handlers[:] = handlers
    root.setLevel(level)


class Table:
    """One deal, those around it, and what each of them may know so far."""

    def __init__(self, stage, sockets, deal):
        self.stage, self._deal = stage, deal
        first, second = stage.workers
        self.player = Witness(stage.guest("Player"), first, sockets)
        self.rival = Witness(stage.guest("Rival"), second, sockets)
        self.onlooker = Witness(stage.guest("Onlooker"), second, sockets)
        self.everyone = [
            self.player,
            self.rival,
            self.onlooker,
            Witness(stage.nobody, first, sockets),
        ]
        self.games, self.seen, self.knows_seed = {}, {}, set()
        self.seed = self.race = None

    def open_race(self, **form):
        self.gather_at(self.player.post("/races", 201, **form))
        if form.get("seed"):
            self.knows_seed.add(self.player)
        self.seat(self.rival)

    def gather_at(self, race):
        self.race = race
        self.seed = self.stage.sql("SELECT seed FROM races WHERE code = $1", race["code"])[0][0]

    def seat(self, witness):
        self.stage.clock.jump(MILLISECOND)
        witness.race(self.race, "join")

    def take(self, witness, game):
        self.games[witness], self.seed = game, self.stage.seed_of(game)

    def show_pyramid(self, witness):
        self.seen[witness] = PLACES
        if self.seed == TYPED_SEED:
            self.knows_seed.add(witness)

    def play(self, witness, draws):
        game = witness.game(self.games[witness])
        while game["stock"] > 24 - draws:
            game = witness.move(game, game["legal_moves"][0])
        self.seen[witness] = PLACES + draws
        witness.guess_at_the_stock(game)
        if self.race:
            version = witness.race(self.race)["version"]
            for watcher in self.everyone:
                watcher.connection.pushed("race", lambda race: race["version"] >= version)

    def assert_nothing_is_out(self):
        deck = self._deal(self.seed)
        for witness in self.everyone:
            rivals_game = self.games.get(self.rival if witness is self.player else self.player)
            witness.pry(self.games.get(witness), rivals_game, self.race)
            if witness.token:
                witness.get("/me/slips")
            news = witness.news()
            assert set(CARD.findall(news)) <= set(deck[: self.seen.get(witness, 0)])
            assert (self.seed in news) == (witness in self.knows_seed)
            assert bool(CARD.search(news)) == (witness in self.seen)

    def assert_all_is_out(self):
        replay = self.stage.nobody.get(f"/games/{self.games[self.player]['id']}/replay")
        assert (replay["seed"], tuple(replay["deck"])) == (self.seed, self._deal(self.seed))


def ranked_game(table):
    table.take(table.player, table.player.deal(kind="ranked"))
    table.play(table.player, MOST_DRAWS)
    table.assert_nothing_is_out()
    table.stage.wait(hours=1)


def daily_played_across_midnight(table):
    table.take(table.player, table.player.deal(kind="daily"))
    table.play(table.player, MOST_DRAWS)
    table.player.resign(table.games[table.player])
    table.assert_nothing_is_out()
    table.stage.wait(minutes=119)
    table.take(table.rival, table.rival.deal(kind="daily"))
    table.stage.wait(minutes=2)
    table.play(table.rival, 2)
    assert table.onlooker.get("/daily/3", date=table.games[table.rival]["date"])["seed"] is None
    table.assert_nothing_is_out()
    table.stage.wait(hours=1)


def race_together(table, **form):
    table.open_race(**form)
    table.seat(table.onlooker)
    table.assert_nothing_is_out()
    table.player.race(table.race, "start")
    for racer in (table.player, table.rival, table.onlooker):
        table.take(racer, racer.race_game(table.race))
    table.onlooker.resign(table.games[table.onlooker])
    table.stage.wait(2.999)
    table.assert_nothing_is_out()
    table.stage.wait(0.001)
    for racer in table.games:
        table.show_pyramid(racer)
    table.rival.connection.pushed("game", lambda game: game["status"] == "playing")
    table.play(table.player, MOST_DRAWS)
    table.play(table.rival, 2)
    table.player.resign(table.games[table.player])
    table.assert_nothing_is_out()
    table.stage.wait(600)


def race_anytime(table, **form):
    table.open_race(start="anytime", **form)
    table.assert_nothing_is_out()
    table.player.race(table.race, "start")
    table.take(table.player, table.player.race_game(table.race))
    table.play(table.player, MOST_DRAWS)
    table.player.resign(table.games[table.player])
    table.assert_nothing_is_out()
    table.stage.wait(days=7)


def later_round_of_an_event(table):
    """Its unseated host changes the deal, runs the round, and still learns nothing."""
    host, early = table.onlooker, table.stage.guest("Early")
    first = host.post("/races", 201, format="event", seated=False, listed=True, passes="unlimited")
    early.race(first, "join")
    host.race(first, "start")
    early.resign(early.race_game(first))
    table.stage.wait(1)  # Races of one instant are listed by their random codes.
    host.race(first, "rematch", 201)
    table.gather_at(host.change(first, passes="3"))
    table.rival.patch("/me", invites="anyone")
    host.race(table.race, "invite", player_id=table.rival.id)
    table.assert_nothing_is_out()
    for racer in (table.player, table.rival):
        table.seat(racer)
    host.race(first, "next")
    count_down(table, table.player, table.rival)
    table.play(table.player, MOST_DRAWS)
    table.play(table.rival, 2)
    table.rival.resign(table.games[table.rival])
    table.assert_nothing_is_out()
    table.stage.wait(600)


def party_with_open_tables(table):
    """Anyone sees what a racer has seen, and no more."""
    table.open_race(format="party", open_tables=True)
    table.player.race(table.race, "start")
    count_down(table, table.player, table.rival)
    table.play(table.player, MOST_DRAWS)
    table.seen = dict.fromkeys(table.everyone, PLACES + MOST_DRAWS)
    table.assert_nothing_is_out()
    table.stage.wait(600)


def count_down(table, *racers):
    for racer in racers:
        table.take(racer, racer.race_game(table.race))
    table.stage.wait(2.999)
    table.assert_nothing_is_out()
    table.stage.wait(0.001)


def with_other_unseen_stock(seed):
    deck, seen = shuffle(seed), PLACES + MOST_DRAWS
    return (*deck[:seen], *deck[seen + 1 :], deck[seen])


@contextmanager
def dealing_by(deal):
    with ExitStack() as stack:
        for module in DEALERS:
            stack.enter_context(patch(f"pyramid_solitaire.{module}.shuffle", deal))
        stack.enter_context(patch("pyramid_solitaire.api.web_client.FOLDER", PAGES))
        yield stack.enter_context(two_workers()), stack


def answers_in(story, deal, log):
    with dealing_by(deal) as (stage, sockets):
        table = Table(stage, sockets, deal)
        story(table)
        table.assert_all_is_out()
        metrics = stage.nobody.request("GET", f"{stage.url}/metrics").text
    assert "pyramid_" in metrics
    assert '"route": "/api/v1/me/export"' in log.getvalue()
    assert_holds_nothing_of(table.seed, metrics + log.getvalue())
    assert not any(witness.token in log.getvalue() for witness in table.everyone[:3])
    return [without_ids(text) for witness in table.everyone for text in witness.answers]


def without_ids(text):
    by_chance = r'\b[a-z0-9]{15}\b|\b[A-Z0-9]{8}\b|127\.0\.0\.1:\d+|"connected": ?\w+'
    text = re.sub(r"(/pictures/races/\w+)\?v=\w+", r"\1", text)  # It hashes the code too.
    return re.sub(by_chance + r"|'content-length': '\d+'", "*", text)


def assert_holds_nothing_of(seed, text):
    assert seed not in text
    assert pack_deck(shuffle(seed))[:8].hex() not in text
    assert CARD.findall(text) == []


@pytest.mark.parametrize(
    "story",
    [
        ranked_game,
        daily_played_across_midnight,
        race_together,
        later_round_of_an_event,
        party_with_open_tables,
    ],
)
def test_nothing_is_told_early_and_the_unseen_stock_changes_no_answer(story, log):
    assert answers_in(story, shuffle, log) == answers_in(story, with_other_unseen_stock, log)


@pytest.mark.parametrize(
    ("story", "form"),
    [
        (race_anytime, {}),
        (race_anytime, {"seed": TYPED_SEED, "rivals": [4]}),
        (race_together, {"seed": TYPED_SEED}),
        (race_together, {"rivals": [1, 4]}),
    ],
)
def test_no_other_sort_of_race_tells_anything_early(story, form, log):
    answers_in(partial(story, **form), shuffle, log)


@pytest.mark.parametrize("failing", ["Postgres", "the code"])
def test_a_logged_exception_holds_no_seed_and_no_card(failing, log, monkeypatch):
    with two_workers() as stage:
        player, rival = stage.guests(2)
        games = [player.deal(kind="ranked"), player.deal(kind="daily")]
        games.append(player.race_game(running_race(player, rival)))
        seeds = stage.sql("SELECT seed FROM deal_stock UNION SELECT seed FROM games")
        if failing == "Postgres":
            for table in ("games", "races"):
                stage.sql(f"ALTER TABLE {table} ADD CHECK (false) NOT VALID")
        else:
            monkeypatch.setattr(Position, "legal_moves", lambda _: 1 / 0)
        answers = [rival.post("/games", "internal", kind=kind) for kind in ("ranked", "daily")]
        answers.append(rival.request("POST", "/races").text)
        with player.socket() as socket:
            for game in games:
                answers += [player.move(game, "draw", "internal"), socket.move(game, "draw")]
    assert log.getvalue().count("Traceback") >= 8
    for row in seeds:
        assert_holds_nothing_of(row["seed"], f"{answers} {log.getvalue()}")
