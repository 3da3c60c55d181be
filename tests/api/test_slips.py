"""`GET /me/slips`, and the reasons in an analysis."""

from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.rules import RANK, Passes
from tests.rules.positions import deal
from tests.support.guest import running_race
from tests.support.lost_games import EARLY_SLIP, FATAL_SLIP
from tests.support.stock import put_in_stock


def lose_twice(player):
    """A three-pass game with two faults."""
    moves = [turn.move for turn in Player("x", miss_rate=0.3).play(deal(34))]
    return player.resign(player.play(player.deal(seed=34), moves))


def deal_in_secret(stage, deal_game):
    stage.sql("DELETE FROM deal_stock")
    put_in_stock(stage.sql, "1", True, [FATAL_SLIP.seed])
    game = deal_game()
    assert stage.seed_of(game) == FATAL_SLIP.seed
    return game


def test_an_analysis_says_which_move_hurt_most_and_why(guest):
    analysis = guest.get(f"/games/{FATAL_SLIP.play(guest)['id']}/analysis")
    assert (analysis["outcome"], analysis["faults"]) == ("misplayed", [11])
    (fault,) = [decision for decision in analysis["decisions"] if decision["reason"]]
    assert (fault["index"], fault["fatal"], analysis["final_chance"]) == (11, True, 0)
    assert (fault["reason"]["code"], fault["reason"]["cards"]) == ("stranded", ["9C", "9S"])


def test_a_slip_is_the_position_as_it_was_seen_with_every_move_compared(guest):
    game = FATAL_SLIP.play(guest)
    stats = guest.get("/me/stats")
    (slip,) = guest.get("/me/slips")["items"]
    position = deal(FATAL_SLIP.seed, Passes.ONE).play_all(FATAL_SLIP.moves[:11])
    assert (slip["game_id"], slip["index"], slip["move"]) == (game["id"], 11, "4S+9D")
    assert (slip["pyramid"], slip["waste"]) == (list(position.pyramid), list(position.waste))
    assert slip["stock_ranks"] == sorted(RANK[card] for card in position.stock)
    choices = {choice["move"]: choice for choice in slip["choices"]}
    assert choices.keys() == set(position.legal_moves())
    made, best = choices[slip["move"]], choices[slip["best_move"]]
    assert (made["chance"], made["comparison"], made["reason"]["code"]) == (0, "same", "stranded")
    assert (best["chance"] > 0, best["comparison"], best["reason"]) == (True, "better", None)
    assert guest.get("/me/stats") == stats


def test_slips_are_only_from_ones_own_ended_games_in_the_mode_asked_for(stage):
    player, other = stage.guests(2)
    game = player.play(player.deal(seed=FATAL_SLIP.seed, passes=1), FATAL_SLIP.moves[:12])
    assert player.get("/me/slips") == {"items": [], "next": None}
    player.resign(game)
    assert len(player.get("/me/slips", passes=1)["items"]) == 1
    assert player.get("/me/slips", passes=3)["items"] == other.get("/me/slips")["items"] == []


def test_pages_of_any_size_give_each_slip_once_and_the_newest_game_first(stage, guest):
    games = []
    for lose in (FATAL_SLIP.play, lose_twice, EARLY_SLIP.play, lose_twice):
        games.insert(0, lose(guest)["id"])
        stage.wait(1)

    def read(limit):
        pages = [guest.get("/me/slips", limit=limit)]
        while pages[-1]["next"]:
            pages.append(guest.get("/me/slips", limit=limit, cursor=pages[-1]["next"]))
        assert all(len(page["items"]) <= limit for page in pages)
        return [(slip["game_id"], slip["index"]) for page in pages for slip in page["items"]]

    everything = read(50)
    assert list(dict.fromkeys(game_id for game_id, _ in everything)) == games
    assert len(set(everything)) == len(everything) > len(games)
    assert read(1) == read(2) == everything
    assert games[3] not in {slip["game_id"] for slip in guest.get("/me/slips")["items"]}
    guest.get("/me/slips", "invalid_request", cursor=guest.get("/me/games", limit=1)["next"])


def test_the_moves_of_an_opening_are_not_the_players_slips(guest):
    guest.resign(guest.deal(seed=FATAL_SLIP.seed, passes=1, opening=FATAL_SLIP.moves[:12]))
    assert guest.get("/me/slips")["items"] == []


def test_a_copy_of_a_live_deal_gives_no_slip_until_the_deal_is_revealed(stage):
    player, helper = stage.guests(2)
    live = deal_in_secret(stage, lambda: player.deal(kind="ranked", passes=1))
    FATAL_SLIP.play(helper)
    assert helper.get("/me/slips")["items"] == []
    player.resign(live)
    assert helper.get("/me/slips")["items"]


def test_slips_from_a_secret_deal_name_no_card_that_was_still_in_the_stock(stage, guest):
    seed, rival = FATAL_SLIP.seed, stage.guest()
    game = deal_in_secret(stage, lambda: guest.race_game(running_race(guest, rival, passes=1)))
    game = guest.resign(guest.play(game, FATAL_SLIP.moves[:12]))
    assert not game["revealed"]
    answer = guest.request("GET", "/me/slips")
    assert answer.json()["items"]
    assert seed not in answer.text
    assert not any(card in answer.text for card in deal(seed).deck[-game["stock"] :])
