"""What the page sends and gets on its socket: deals, short replies and a race's changes."""

import pytest
from playwright.sync_api import expect

from pyramid_solitaire.rules import shuffle
from tests.browser.deals import dealt
from tests.browser.racing import dealt_game, seated, start_ranked
from tests.browser.visitor import CUT_CONNECTION
from tests.support.serve import wait_until

MOVES = 12


def reply_types(visitor, count):
    wait_until(lambda: len(visitor.replies_to("move")) >= count)
    return [reply["type"] for reply in visitor.replies_to("move")]


def has_had(visitor, kind, **fields):
    return any(fields.items() <= message[kind].items() for message in visitor.received(kind))


def plays_on_short_replies(site, visitor, game):
    """Gives the position that the moves lead to."""
    wait_until(lambda: has_had(visitor, "game", id=game["id"], status="playing"))
    visitor.sees_position(start := site.deal_of(game))
    position = visitor.play(start, site.solution(game)[:MOVES])
    assert reply_types(visitor, MOVES) == ["moved"] * MOVES
    visitor.sees_position(position)
    assert visitor.player.latest_game()["version"] == MOVES
    assert not [url for url in visitor.requests if url.endswith("/moves")]
    return position


def deal_practice(visitor):
    visitor.button("New deal").click()


def deal_daily(visitor):
    visitor.go_to("Daily")
    visitor.role("region", "3 passes").get_by_role("button", name="Play").click()


@pytest.mark.parametrize(
    ("kind", "deal"), [("practice", deal_practice), ("ranked", start_ranked), ("daily", deal_daily)]
)
def test_a_game_is_dealt_on_the_socket_and_played_on_short_replies(site, visit, kind, deal):
    visitor = visit("/")
    visitor.waits_for_socket()
    visitor.requests.clear()
    deal(visitor)
    (reply,) = wait_until(lambda: visitor.replies_to("deal"))
    assert reply["game"]["kind"] == kind
    plays_on_short_replies(site, visitor, reply["game"])
    assert f"{site.url}/api/v1/games" not in visitor.requests


def test_short_replies_go_on_after_an_undo_and_after_a_reconnect(site, visit, relay):
    player = site.player()
    game = player.post("/games", deck=shuffle("reed"))  # With no seed, the page lacks the stock.
    visitor = visit(f"/game/{game['id']}", player, origin=relay.url).tolerate(CUT_CONNECTION)
    visitor.waits_for_socket()
    position = visitor.play(dealt("reed"), ["draw", "draw"])
    visitor.button("Undo").click()
    visitor.spot("Stock,").click()
    assert reply_types(visitor, 4) == ["moved", "moved", "game", "moved"]
    visitor.sees_position(position)

    relay.cut()
    wait_until(lambda: has_had(visitor, "game", version=4))  # The reply to the renewed watch.
    position = visitor.play(position, ["draw"])
    assert reply_types(visitor, 5)[4:] == ["moved"]
    visitor.sees_position(position)


def test_a_race_is_played_on_short_replies_and_followed_by_its_changes(site, visit):
    code, ann, ben = seated(site, "Ann", "Ben")
    visitor = visit(f"/race/{code}", ann)
    visitor.waits_for_socket()
    visitor.button("Start the race").click()
    game = dealt_game(visitor)
    position = plays_on_short_replies(site, visitor, game)

    wait_until(lambda: has_had(visitor, "race", status="running"))
    snapshots = len(visitor.received("race"))
    changes = len(visitor.received("race_changes"))
    rival = ben.play(ben.latest_game(), site.solution(game)[:-1])
    expect(visitor.rows("Standings")).to_contain_text(
        [f"{rival['cleared']}/28", f"{position.cleared}/28"]
    )
    assert len(visitor.received("race")) == snapshots
    assert len(visitor.received("race_changes")) > changes
