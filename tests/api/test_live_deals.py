"""The service does not solve a copy of a secret deal that is still being played."""

import pytest

from pyramid_solitaire.rules import CARDS, shuffle
from tests.support.guest import running_race

OTHER_SUIT = str.maketrans("CDHS", "DHSC")


def copy_of(game):
    """From the pyramid alone, in other suits, with a guess for the stock."""
    pyramid = [card.translate(OTHER_SUIT) for card in game["pyramid"]]
    return pyramid + [card for card in CARDS if card not in pyramid]


def answers(player, **deal):
    """To a hint, and after resigning, to the review and the analysis."""
    game = player.deal(**deal)
    path = f"/games/{game['id']}"
    hint = player.request("POST", f"{path}/hint").json()
    assert player.resign(player.move(game, "draw"))["assisted"] == ("code" not in hint)
    reviews = [player.request("GET", f"{path}/{each}").json() for each in ("review", "analysis")]
    return [each.get("code") for each in (hint, *reviews)]


REFUSED, GIVEN = ["not_revealed"] * 3, [None] * 3


@pytest.mark.parametrize("kind", ["ranked", "daily", "race"])
def test_a_copy_gets_no_help_until_the_deal_is_revealed(stage, kind):
    player, helper = stage.guests(2)
    live = player.race_game(running_race(player)) if kind == "race" else player.deal(kind=kind)
    seed = stage.seed_of(live)
    assert answers(helper, deck=copy_of(live), passes="unlimited") == REFUSED
    # A right guess at the stock is answered just like a wrong one.
    assert answers(helper, deck=shuffle(seed)) == answers(player, seed=seed) == REFUSED
    assert answers(helper, seed="1", passes="unlimited") == GIVEN

    player.resign(live)
    stage.wait(days=kind == "daily")
    assert answers(helper, deck=copy_of(live), passes="unlimited") == GIVEN


def test_a_daily_stays_guarded_after_its_only_player_is_deleted(stage):
    scout, player = stage.guests(2)
    daily = scout.deal(kind="daily")
    scout.delete("/me")
    assert answers(player, deck=copy_of(daily)) == REFUSED


def test_a_player_still_gets_the_analysis_of_their_own_daily(stage):
    player, other = stage.guests(2)
    other.deal(kind="daily")
    game = player.resign(player.move(player.deal(kind="daily"), "draw"))
    assert player.get(f"/games/{game['id']}/analysis")["outcome"]
    other.get(f"/games/{game['id']}/analysis", "not_revealed")
