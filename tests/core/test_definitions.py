"""A kind of game or a board is one definition. These are the tests' own."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from pyramid_solitaire.api.catalogue import Catalogue
from pyramid_solitaire.games.kinds import KINDS, DealSource, Kind
from pyramid_solitaire.leaderboards import scopes
from pyramid_solitaire.leaderboards.board import GAMES, HIGHEST, LOWEST, Board
from pyramid_solitaire.leaderboards.definitions import BOARDS
from pyramid_solitaire.leaderboards.entries import keep_total
from tests.support.guest import running_race
from tests.support.stage import staged


class Blitz(Kind):
    """One minute on a secret deal, with undo."""

    name = "blitz"
    deal_source = DealSource.SECRET
    undo = True
    time_limit = timedelta(minutes=1)
    revealed_at_end = True


class Lesson(Kind):
    """Ten minutes on a deal of your choice, with hints."""

    name = "lesson"
    deal_source = DealSource.CHOSEN
    hints = True
    time_limit = timedelta(minutes=10)
    needs_a_move = True


QUICKEST_BLITZ = Board(
    "quickest_blitz",
    "Each player's quickest win at blitz.",
    source=GAMES,
    value=lambda game: game.elapsed_ms if game.won and game.kind.name == "blitz" else None,
    order=LOWEST,
    shows_game=True,
)
CARDS = Board(
    "cards",
    "Pyramid cards cleared, in games of every kind.",
    source=GAMES,
    value=lambda game: game.cleared,
    order=HIGHEST,
    scope=scopes.PERIODS,
    keep=keep_total,
)


@pytest.fixture
def stage():
    catalogue = Catalogue([*KINDS, Blitz(), Lesson()], [*BOARDS, QUICKEST_BLITZ, CARDS])
    with staged(catalogue=catalogue) as stage:
        yield stage


def values(board):
    return [(entry["player"]["id"], entry["value"]) for entry in board["items"]]


def test_a_new_kind_is_dealt_played_counted_and_revealed_as_it_says(stage):
    guest = stage.guest()
    game = guest.deal(kind="Blitz")
    assert (game["kind"], game["seed"], game["revealed"]) == ("blitz", None, False)
    assert guest.post("/games", "invalid_request", kind="blitz", seed="1")["field"] == "seed"
    guest.post(f"/games/{game['id']}/hint", "not_allowed")
    game = guest.on(stage.add_worker()).play(game, ["draw", "undo"])
    assert guest.post("/games", 200, kind="blitz") == game
    assert guest.deal(kind="ranked")["id"] != game["id"]

    won = guest.win(game, seconds=20)
    assert (won["revealed"], won["assisted"]) == (True, True)
    assert guest.get(f"/games/{won['id']}/replay")["kind"] == "blitz"
    assert guest.get("/me/games", kind="blitz")["items"] == [won]
    assert (guest.stats()["won"], guest.board(board="wins")["total"]) == (1, 0)

    late = guest.deal(kind="blitz")
    stage.wait(59)
    assert guest.game(late)["status"] == "playing"
    stage.wait(1)
    assert (guest.game(late)["end_reason"], guest.stats()["lost"]) == ("timeout", 1)


def test_taps_that_arrive_together_get_one_game_of_a_new_secret_kind(stage):
    guest = stage.guest()
    with ThreadPoolExecutor(6) as taps:
        answers = list(
            taps.map(lambda _: guest.request("POST", "/games", json={"kind": "blitz"}), range(6))
        )
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]
    assert len({answer.json()["id"] for answer in answers}) == 1


def test_a_new_kind_that_needs_a_move_counts_only_from_its_first(stage):
    guest = stage.guest()
    looked_at, moved = (guest.deal(kind="lesson", seed=seed) for seed in "12")
    guest.move(guest.move(moved, "draw"), "undo", "not_allowed")
    assert guest.stats()["playing"] == 1
    stage.wait(minutes=10)
    assert [guest.game(game)["end_reason"] for game in (looked_at, moved)] == ["timeout"] * 2
    assert guest.stats()["played"] == guest.stats()["lost"] == 1

    guest.win(guest.deal(seed="1"))
    assert values(guest.board(board="deal", seed="1")) == [(guest.id, 28)]


def test_new_boards_are_scored_served_and_rebuilt(stage):
    quick, slow, bot = *stage.guests(2), stage.guest(bot=True)
    best = quick.win(quick.deal(kind="blitz"), seconds=10)
    quick.win(quick.deal(kind="blitz"), seconds=30)
    slow.win(slow.deal(kind="blitz"), seconds=20)
    bot.win(bot.deal(seed="1"))
    idler = stage.guest()
    idler.resign(idler.deal(seed="1"))
    stage.wait(days=1)
    race = running_race(quick, slow)
    slow.win(slow.race_game(race))

    def boards():
        return [
            quick.board(board="quickest_blitz"),
            quick.board(board="cards", players="all"),
            quick.board(board="cards", period="day", players="friends"),
        ]

    def rebuilt():
        stage.sql("DELETE FROM board_entries")
        assert not any(board["items"] for board in boards())
        stage.operate("rebuild_leaderboards")
        return boards()

    blitz, ever, today = during_the_race = boards()
    assert [player for player, _ in values(blitz)] == [quick.id, slow.id]
    assert (blitz["my_entry"]["game_id"], blitz["my_entry"]["cleared"]) == (best["id"], 28)
    assert blitz["my_entry"]["value"] == best["elapsed_ms"]
    assert values(ever) == [(quick.id, 56), (slow.id, 28), (bot.id, 28)]
    assert values(today) == []
    assert rebuilt() == during_the_race

    some = quick.resign(quick.clear_some(quick.race_game(race)))["cleared"]
    _, ever, today = after_it = boards()
    assert values(ever) == [(quick.id, 56 + some), (slow.id, 56), (bot.id, 28)]
    assert values(today) == [(slow.id, 28), (quick.id, some)]
    assert rebuilt() == after_it


def test_requests_are_checked_and_documented_by_the_definitions(stage):
    guest = stage.guest()
    refused = guest.board("3", "invalid_request", board="quickest_blitz", period="week")
    assert refused["detail"] == "period: the quickest_blitz board has no periods"
    document = guest.get("/openapi.json")
    kind = document["components"]["schemas"]["NewGame"]["properties"]["kind"]
    assert {"blitz", "lesson"} < set(kind["allOf"][0]["enum"])
    assert Blitz.__doc__ in kind["description"]
    parameters = document["paths"]["/api/v1/leaderboards/{passes}"]["get"]["parameters"]
    [board] = (each for each in parameters if each["name"] == "board")
    assert f"`cards`: {CARDS.description} Takes `period` and `date`." in board["description"]


def test_two_definitions_cannot_share_a_name():
    with pytest.raises(ValueError, match="the name cards"):
        Catalogue(KINDS, [CARDS, CARDS])
