"""Each release's backup is restored by today's code, answers as it did, and is played on."""

from collections import Counter
from datetime import datetime

import pytest

from tests.released.releases import COMMITS, differences, operate, restored
from tests.support.guest import play_out, seated
from tests.support.results import assert_entries_keep_their_results

CORRECTED = {
    # Ann left a ranked game and then won another. 1.0 ended her streak only when that one ran out.
    "1.0": [
        "/me/stats as ann.body.3.streak: was 4 and is 1",
        "/me/export as ann.body.stats.3.streak: was 4 and is 1",
    ],
    "1.1": [
        # A banned player reaches nobody, so is nobody's friend.
        *(f"/me/friends as {name}.body.items" for name in ("cy", "fay", "banned")),
        # It listed a deal that Dee never touched.
        "/me/games?download=csv as dee.rows",
    ],
}
"""How each answer that a release got wrong begins to differ."""
UNDER_NEW_RULES = {
    "1.0": ["last call", "running, host left", "timed out"],
    "1.1": [
        *("last call", "running, host left", "idle limit", "cancelled under way"),
        *("anytime, removed", "barred after the finish", "running, with a bar"),
        *("event of the deleted", "inherited 1", "inherited 2", "old timed out"),
    ],
}
"""The races that the changelog's rules show differently. A test below says how."""

every_release = pytest.mark.parametrize("old", COMMITS, indirect=True)
since_1_1 = pytest.mark.parametrize("old", list(COMMITS)[1:], indirect=True)


@pytest.fixture
def old(request):
    with restored(request.param) as old:
        yield old


def ranking(race):
    return [racer["id"] for racer in race["players"] if racer["rank"]]


def play_round(host, lobby, *racers):
    """Seats the racers, and plays the round so that they rank in this order."""
    for racer in racers:
        racer.race(lobby, "join")
    host.stage.wait(15)
    host.race(lobby, "start")
    host.stage.wait(3)
    race = play_out(lobby, *racers)
    assert (race["status"], ranking(race)) == ("finished", [racer.id for racer in racers])
    return race


def points(player, race):
    """Each racer's points by round, best first."""
    standings = player.series(race)["standings"]
    return [(each["player"]["id"], each["by_round"]) for each in standings]


def assert_totals_follow_from_the_games(old):
    """Stored totals must be what the races and games add up to."""
    assert_entries_keep_their_results(old.stage)
    nobody = old.stage.nobody
    for code in old.notes["races"].values():
        series, total = nobody.series({"code": code}), Counter()
        for round_code in series["race_codes"]:
            racers = nobody.race({"code": round_code})["players"]
            scorers = [one for one in racers if one["points"] is not None and not one["removed"]]
            total.update({one["id"]: one["points"] for one in scorers})
        assert {one["player"]["id"]: one["points"] for one in series["standings"]} == total

    boards = [(viewer, path) for viewer, path, _ in old.notes["answers"] if "/leaderboards" in path]
    before = [(*question, old.ask(*question)) for question in boards]
    operate(old.stage.database_url, "leaderboards", "rebuild")
    assert old.changed_answers(before) == []


@pytest.mark.parametrize("version", COMMITS)
def test_the_api_answers_as_it_did_and_deadlines_are_met_as_they_were(version):
    with restored(version) as old:
        new_rules = UNDER_NEW_RULES[version]
        changes = old.changed_answers(old.notes["answers"], new_rules)
        for wait_s, answers in old.notes["later"]:
            old.stage.wait(wait_s)
            later = old.changed_answers(answers, new_rules)
            changes += [f"{wait_s} s later, {each}" for each in later]
        assert len(changes) == len(CORRECTED[version]), "\n".join(changes)
        assert all(each.startswith(tuple(CORRECTED[version])) for each in changes)

        assert [old.game(each)["end_reason"] for each in ("ranked", "daily")] == ["timeout"] * 2
        assert old.game("practice")["status"] == "playing"


@every_release
def test_open_games_and_races_are_played_to_the_end_and_count(old):
    ann, ben, cy, dee, fay, bot = old.players("ann ben cy dee fay bot")
    wins = ann.board(board="wins")["my_entry"]["value"]
    old.win("ranked")
    assert ann.board(board="wins")["my_entry"]["value"] == wins + 1
    assert old.win("daily")["id"] == ben.board(board="daily")["my_entry"]["game_id"]
    game = old.win("practice")
    assert dee.board("unlimited", board="deal", seed=game["seed"])["total"] == 1
    assert cy.board(board="deal", seed=old.win("hinted")["seed"])["my_entry"] is None

    rating = ben.stats()["rating"]
    old.win("running")
    ann.resign(ann.move(ann.race_game(old.race("running")), "draw"))
    race = ben.race(old.race("running"))
    assert (race["winner_id"], ranking(race)) == (ben.id, [ben.id, ann.id])
    assert ben.stats()["rating"] == rating + race["me"]["rating_change"] > rating
    old.win("last call")
    assert ranking(old.race("last call")) == [dee.id, cy.id]
    assert ranking(play_out(old.race("running, host left"), cy, ann)) == [cy.id, ann.id, fay.id]
    old.win("anytime, closed")
    assert old.race("anytime, closed")["status"] == "finished"
    old.win("anytime, open")
    play_out(cy.race(old.race("anytime, open"), "start"), cy)
    race = ann.race(old.race("anytime, open"), "close")
    assert (race["status"], ranking(race)) == ("finished", [ann.id, ben.id, cy.id, fay.id])
    old.stage.wait(3)
    assert play_out(old.race("countdown"), bot, ann)["winner_id"] == bot.id
    play_round(ben, old.race("lobby"), cy, dee, ben)
    play_round(cy, old.race("lobby of the deleted"), ann, cy)

    race = play_round(cy, old.race("rematch lobby"), cy, dee)
    assert points(cy, race) == [(cy.id, [2, 2]), (dee.id, [1, 1])]
    race = play_round(ben, ben.race(old.race("chain 3"), "rematch", 201), cy, ben)
    assert points(ben, old.race("chain 1")) == [
        (ann.id, [5, 1, 2, None]),
        (ben.id, [2, 3, 1, 1]),
        (cy.id, [1, 2, None, 2]),
    ]
    assert old.race("chain 1")["series"]["latest_code"] == race["code"]
    assert dee.race(old.race("branch of a chain"), "rematch", 201)["series"]["round"] == 2
    assert dee.race(old.race("cancelled, never played"), "rematch", 201)["series"]["round"] == 1
    assert_totals_follow_from_the_games(old)


@since_1_1
def test_rooms_go_on_from_any_of_their_links(old):
    ann, ben, cy, dee, gil = old.players("ann ben cy dee gil")
    current = old.race("room 3.3")
    assert ann.race(old.race("room 1.1"), "rematch")["code"] == current["code"]
    assert ben.change(old.race("room 2.1"), title="Monday")["code"] == current["code"]
    ann.change(old.race("room 1.1"), "not_host", title="Mine again")
    race = play_round(ben, current, cy, ann, ben)
    assert points(ben, race) == [(ann.id, [2, 2, 2]), (ben.id, [3, 1, 1]), (cy.id, [1, None, 3])]
    inherited = {"title": "Monday", "host_id": ben.id, "passes": "unlimited", "locked": True}
    inherited |= {"time_limit_s": 120, "max_players": 4, "rated": False, "format": "party"}
    assert ann.race(race, "rematch", 201).items() >= inherited.items()

    cy.race(old.race("event 1"), "rematch", "not_host")
    race = play_round(gil, gil.race(old.race("event 1"), "rematch", 201), dee, cy)
    assert points(gil, race) == [(dee.id, [1, 2, 2]), (cy.id, [2, 1, 1])]
    assert (race["seated"], gil.series(race)["finished"]) == (False, True)
    cy.race(old.race("closed in a lobby"), "next", "race_over")
    assert cy.race(old.race("closed in a lobby"), "rematch", 201)["series"]["round"] == 1
    assert dee.race(old.race("party whose host left"), "rematch", 201)["host_id"] == ben.id
    assert cy.race(old.race("event of the deleted"), "rematch", 201)["host_id"] == cy.id
    race = gil.race(old.race("first of 52 series"), "rematch", 201)
    assert old.race("last of 52 series")["rematch_code"] == race["code"]

    old_ann, old_ben = old.players("old_ann old_ben")
    race = old_ben.race(old.race("old chain 4"), "rematch", 201)
    assert points(ann, play_round(old_ben, race, old_ann, old_ben))[:2] == [
        (old_ann.id, [5, 1, 2, 1, 2]),
        (old_ben.id, [2, 3, 1, 2, 1]),
    ]
    race = dee.race(old.race("rivals 2"), "rematch", 201)
    assert set(seated(race)) == set(seated(old.race("rivals 1")))
    race = ben.race(old.race("ghost"), "rematch", 201)
    assert [racer["racer_type"] for racer in race["players"]] == ["player", "house"]

    def club_points():
        return ben.board(board="points", period="week", club=old.notes["clubs"]["club"])["my_entry"]

    before = club_points()["value"]
    play_round(ann, old.race("club lobby"), ben, ann)
    assert club_points()["value"] == before + 2
    assert_totals_follow_from_the_games(old)


@since_1_1
def test_stored_games_of_a_clubs_races_are_on_its_boards_alone(old):
    ben, club_id = old.player("ben"), old.notes["clubs"]["club"]
    race = ben.race(old.race("club 1"))
    board = {"board": "deal", "seed": race["seed"]}
    assert old.stage.nobody.board(race["passes"], **board)["items"] == []
    assert ben.board(race["passes"], club=club_id, **board)["my_entry"]
    assert race["rated"]
    assert ben.id in ranking(race)


@since_1_1
def test_bars_locks_and_the_operators_actions_hold(old):
    ann, ben, cy, dee, eve, fay, bot = old.players("ann ben cy dee eve fay bot")
    assert eve.id in ranking(play_out(old.race("running, with a bar"), eve, ben, fay))
    for label in ("running, with a bar", "barred after the finish", "before a barring lobby"):
        eve.race(old.race(label), "rematch", "barred")
    eve.race(old.race("old chain 4"), "rematch", "barred")
    for label in ("lobby with bars", "room 3.3", "anytime, removed"):
        eve.race(old.race(label), "join", "barred")
    race = old.race("lobby with bars")
    dee.race(race, "join", "barred")
    ann.delete(f"/races/{race['code']}/bars/{dee.id}")
    play_round(ann, race, fay, dee, ann)

    dee.race(old.race("locked lobby"), "join", "race_locked")
    dee.race(old.race("room 3.3"), "join", "race_locked")  # Dee raced only in an earlier series.
    bot.race(old.race("party lobby"), "join", "forbidden")
    for outsider in (eve, fay):
        outsider.race(old.race("club lobby"), "join", "forbidden")
    ben.race(old.race("closed 2"), "rematch", "forbidden")
    old.player("banned").race(old.race("lobby"), "join", "banned")

    race = old.race("anytime, removed")
    (game,) = [each for each in eve.get("/me/games")["items"] if each["race_code"] == race["code"]]
    eve.get(f"/games/{game['id']}/replay", 403)
    assert ranking(cy.race(race, "close")) == [eve.id]
    assert eve.get(f"/games/{game['id']}/replay")["seed"] == old.race("anytime, removed")["seed"]
    assert ranking(cy.race(old.race("anytime, removed and back"), "close")) == [eve.id]

    dee.change(dee.race(old.race("title removed 1"), "rematch", 201), "forbidden", title="Again")
    old.stage.operate("undo", old.notes["actions"]["cancel"])
    assert play_round(fay, old.race("cancelled by the operator"), cy, fay)["title"] == "A mistake"


@since_1_1
def test_the_lobbies_and_races_of_each_format_are_played(old):
    ann, ben, cy, dee, fay, gil = old.players("ann ben cy dee fay gil")
    assert gil.series(play_out(old.race("running last round"), fay, ben))["finished"]
    race = play_out(old.race("running through an outage"), dee, fay)
    assert (race["winner_id"], race["me"]["unrated_reason"]) == (dee.id, "outage")
    assert len(ranking(play_out(old.race("running with rivals"), cy))) == 3
    waiting = dee.race(old.race("quick, for people"))
    assert ben.post("/races/quick", 201, passes="unlimited")["code"] == waiting["code"]

    race = play_round(ann, old.race("party lobby"), cy, ben, ann)
    assert (race["difficulty"], cy.get("/me/invitations")["items"]) == ("easy", [])
    assert race["code"] not in [listed["code"] for listed in cy.get("/races")["items"]]
    play_round(gil, old.race("event lobby"), dee, cy)
    play_round(gil, old.race("empty event"), ann, ben)
    assert play_round(fay, old.race("typed seed, handed over"), fay, cy)["seed"] == "cy-s-choice"
    race = dee.race(old.race("lobby with recordings"), "start")
    old.stage.wait(3)
    assert len(ranking(play_out(race, dee))) == 3

    race = old.race("scheduled")
    due = datetime.fromisoformat(race["scheduled_for"])
    old.stage.wait((due - old.stage.clock()).total_seconds() - 1)
    cy.race(race)  # Only those who are there are dealt in.
    old.stage.wait(2)
    assert (old.race("scheduled")["status"], seated(cy.race(race))) == ("countdown", [cy.id])


def test_an_answer_may_gain_fields_and_be_reworded_and_nothing_else():
    old = {"items": [{"rank": 1}], "next": "abc", "detail": "No", "server_time": "noon"}

    def changes(**fields):
        return list(differences("page", old, old | fields))

    assert changes(items=[{"rank": 1, "club": None}], next="x", detail="Nay", server_time="") == []
    assert changes(items=[{"rank": True}]) == ["page.items[0].rank: was 1 and is True"]
    assert changes(items=[{}]) == ["page.items[0].rank: is gone"]
    assert changes(items=[]) == ["page.items: was [{'rank': 1}] and is []"]
    assert changes(next=None) == ["page.next: was True and is False"]


@since_1_1
def test_stored_races_come_under_todays_rules(old):
    stage, eve = old.stage, old.player("eve")

    def shown(label):
        return stage.nobody.race(old.race(label))

    for label in ("anytime, removed", "barred after the finish", "running, with a bar"):
        [removed] = [racer for racer in shown(label)["players"] if racer["removed"]]
        assert (removed["id"], removed["name"]) == (eve.id, "Removed player")
        assert removed["rank"]
    for label in ("event of the deleted", "inherited 1", "inherited 2"):
        assert shown(label)["title"] is None
    assert [racer["points"] for racer in shown("inherited 2")["players"]] == [2, 1]

    assert shown("old timed out")["players"][0]["unrated_reason"] == "idle_rivals"

    stage.wait(120)
    for label in ("last call", "running, host left", "idle limit"):
        assert shown(label)["status"] == "finished"
    cancelled = shown("cancelled under way")
    replay = eve.get(f"/games/{cancelled['players'][0]['game_id']}/replay")
    assert (cancelled["status"], cancelled["seed"]) == ("cancelled", replay["seed"])
