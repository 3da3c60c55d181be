"""What strangers can learn of a club's members, and of a player who has asked to be private."""

from itertools import product

import pytest

from tests.api.test_clubs import club_of
from tests.contract.documents import OPERATIONS
from tests.support.guest import finished_race, play_out, running_race

BOARDS = ("skill", "fastest", "fewest_moves", "wins", "streak", "rating", "daily")


def names_on(viewer, **query):
    return [entry["player"]["name"] for entry in viewer.board(**query)["items"]]


def all_that_is_public(stage, stranger, seeds):
    """Every answer that takes no code, id or invitation, and each page that previews one."""
    asked = [(path, {}) for path in ("/activity", "/races", "/bots", "/daily/3", "/fair-deals")]
    for players, download in product(("people", "all", "friends"), (None, "csv")):
        boards = [{"board": name} for name in BOARDS]
        boards += [{"board": "deal", "seed": seed} for seed in seeds]
        view = {"players": players, "download": download}
        asked += [("/leaderboards/3", view | board) for board in boards]
    for seed in seeds:
        asked += [(f"/deals/{seed}", {}), (f"{stage.url}/deal/{seed}", {})]
    answers = [stranger.request("GET", path, params=query) for path, query in asked]
    assert all(answer.is_success for answer in answers)
    return "".join(answer.text for answer in answers)


def test_the_search_for_names_knows_every_public_read():
    searched = {"get_activity", "list_listed_races", "list_bots", "get_daily", "get_fair_deals"}
    searched |= {"get_leaderboard", "get_deal"}
    without_text_of_players = {"get_deal_picture", "get_site", "get_site_page"}
    behind_a_secret = {"code", "game_id", "player_id", "invite"}
    public = {
        name
        for name, operation in OPERATIONS.items()
        if operation["method"].upper() == "GET"
        and {} in (operation.get("security") or [{}])
        and not behind_a_secret & {each["name"] for each in operation.get("parameters", ())}
    }
    assert public - without_text_of_players == searched


def test_after_a_clubs_evening_a_stranger_finds_no_members_name_or_id(stage):
    teacher, *pupils = (stage.guest(f"Member {number}") for number in range(4))
    stranger, club = stage.guest("Stranger"), club_of(teacher, *pupils)
    races = [finished_race(*pupils, club_id=club["id"], seed="1")]
    race = running_race(teacher, *pupils, club_id=club["id"], format="party")
    races.append(play_out(race, teacher, *pupils))
    race = teacher.race(race, "next", 201)
    for pupil in pupils:
        pupil.race(race, "join")
    teacher.race(race, "start")
    stage.wait(3)
    races.append(play_out(race, *pupils, teacher))
    teacher.post("/races", 201, club_id=club["id"])
    assert [race["rated"] for race in races] == [False] * 3

    seeds = [race["seed"] for race in races]
    for _ in range(2):
        public = all_that_is_public(stage, stranger, seeds)
        for member in (teacher, *pupils):
            assert member.id not in public
        assert "Member" not in public
        assert len(names_on(teacher, board="deal", seed=seeds[1], club=club["id"])) == 4
        stage.operate("rebuild_leaderboards")


def test_a_clubs_games_are_not_on_another_clubs_boards(stage):
    both, pupil, cousin = stage.guests(3)
    school, family = club_of(both, pupil), club_of(both, cousin)
    finished_race(both, pupil, club_id=school["id"], seed="1")
    assert names_on(pupil, board="deal", seed="1", club=school["id"]) == ["Guest 1", "Guest 2"]
    assert names_on(cousin, board="deal", seed="1", club=family["id"]) == []


def test_a_rating_won_only_in_a_club_stays_there_until_a_public_race(stage):
    host, member, stranger = stage.guests(3)
    club = club_of(host, member)
    race = finished_race(host, member, club_id=club["id"], rated=True)
    assert race["players"][0]["rating_change"] > 0
    assert names_on(member, board="rating", club=club["id"]) == ["Guest 1", "Guest 2"]
    assert names_on(member, board="rating", players="friends") == []
    assert stranger.get(f"/players/{host.id}")["modes"]["3"]["rating"] is None
    assert member.get(f"/players/{host.id}")["modes"]["3"]["rating"] > 1000
    finished_race(host, stranger)
    assert names_on(host, board="rating", players="friends") == ["Guest 1", "Guest 3"]


@pytest.mark.parametrize("private_first", [True, False])
def test_a_private_player_is_seen_only_by_clubs_and_rivals(stage, private_first):
    shy, (mate, rival, stranger) = stage.guest("Shy"), stage.guests(3)
    club = club_of(mate, shy)
    shy.patch("/me", private=private_first)
    shy.win(shy.deal(kind="ranked"), 30)
    finished_race(shy, rival, seed="1")
    assert shy.patch("/me", private=True)["private"]
    assert shy.patch("/me", name="Shy")["private"]

    assert "Shy" not in all_that_is_public(stage, stranger, ["1"])
    for viewer in (stranger, stage.nobody):
        viewer.get(f"/players/{shy.id}", "not_found")
    for viewer in (shy, mate, rival):
        assert viewer.get(f"/players/{shy.id}")["player"]["name"] == "Shy"
    assert names_on(mate, club=club["id"]) == names_on(rival, players="friends") == ["Shy"]

    for viewer, name in ((stranger, "A private player"), (mate, "Shy"), (rival, "Shy")):
        viewer.put(f"/me/blocks/{shy.id}")
        assert [one["name"] for one in viewer.get("/me/blocks")["items"]] == [name]

    shy.patch("/me", private=False)
    assert names_on(stranger) == ["Shy"]
    stranger.get(f"/players/{shy.id}")


def test_a_private_bot_is_not_in_the_list_of_bots(stage, guest):
    bot = stage.guest("Robot", bot=True)
    bot.patch("/me", invites="anyone", private=True)
    with bot.socket() as socket:
        socket.ask("watch", events=True)
        stage.wait(1)
        assert guest.get("/bots")["items"] == []
        bot.patch("/me", private=False)
        assert [one["name"] for one in guest.get("/bots")["items"]] == ["Robot"]
