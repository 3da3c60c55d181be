from concurrent.futures import ThreadPoolExecutor

import pytest

from pyramid_solitaire.clubs import management
from tests.support.guest import finished_race, play_out, running_race, seated


def club_of(owner, *members, name="Third floor"):
    club = owner.post("/clubs", 201, name=name)
    for member in members:
        member.post("/clubs/join", invite=club["invite"])
    return club | {"path": f"/clubs/{club['id']}"}


def roles(viewer, club):
    members = viewer.get(f"{club['path']}/members")["items"]
    return [(one["player"]["id"], one["role"]) for one in members]


def points(viewer, club, **query):
    entries = viewer.board(board="points", club=club["id"], **query)["items"]
    return [(entry["player"]["id"], entry["value"]) for entry in entries]


def test_an_invitation_names_its_club_and_joining_twice_is_joining_once(stage):
    owner, guest = stage.guests(2)
    club = club_of(owner)
    assert club["url"] == f"{stage.url}/join/{club['invite']}"
    preview = f"/club-invitations/{club['invite']}"
    assert guest.get(preview) == {"name": "Third floor", "member_count": 1, "club_id": None}
    assert stage.nobody.get(preview) == guest.get(preview)
    assert "<title>Join Third floor at Pyramid" in guest.request("GET", club["url"]).text
    assert guest.get("/me/clubs")["items"] == []
    typed = [
        club["invite"],
        f" {club['url']}). ",
        club["invite"].upper(),
        f"At {club['url']}?a=b now",
    ]
    with ThreadPoolExecutor() as pool:
        joined = list(pool.map(lambda invite: guest.post("/clubs/join", invite=invite), typed))
    shown = {(one["role"], one["member_count"], one["invite"], one["url"]) for one in joined}
    assert shown == {("member", 2, None, None)}
    assert guest.get(preview)["club_id"] == club["id"]
    assert owner.post("/clubs/join", invite=club["invite"])["role"] == "owner"


@pytest.mark.parametrize("invite", ["", "nonsense", "a\0b", "/", "李"])
def test_an_unknown_invitation_says_to_ask_for_a_new_one(guest, invite):
    assert "ask for" in guest.post("/clubs/join", "not_found", invite=invite)["detail"]


def test_a_replaced_invitation_stops_working(stage):
    owner, guest = stage.guests(2)
    club = club_of(owner)
    new = owner.post(f"{club['path']}/invite")
    guest.post("/clubs/join", "not_found", invite=club["invite"])
    guest.post("/clubs/join", invite=new["invite"])


def test_a_token_that_cannot_manage_is_shown_no_invitation(stage, guest):
    club = club_of(guest)
    guest.token = guest.post("/me/tokens", 201, scopes=["play"])["token"]
    assert club["invite"] not in str([guest.get(club["path"]), guest.get("/me/clubs")])


def test_a_removed_member_is_barred_until_that_is_lifted_and_one_who_left_is_not(stage):
    owner, troll, leaver = stage.guests(3)
    club = club_of(owner, troll, leaver)
    finished_race(troll, owner, club_id=club["id"])
    owner.delete(f"{club['path']}/members/{troll.id}")
    leaver.delete(f"{club['path']}/members/{leaver.id}")
    assert points(owner, club) == [(owner.id, 1)]
    new = owner.post(f"{club['path']}/invite")["invite"]
    troll.post("/clubs/join", "barred", invite=new)
    troll.get(f"/club-invitations/{new}", "barred")
    leaver.post("/clubs/join", invite=new)
    assert [one["id"] for one in owner.get(f"{club['path']}/bars")["items"]] == [troll.id]
    owner.delete(f"{club['path']}/bars/{troll.id}")
    troll.post("/clubs/join", invite=new)
    assert points(owner, club) == [(troll.id, 2), (owner.id, 1)]


def test_an_admin_removes_members_but_no_admin_and_nobody_removes_the_owner(stage):
    owner, admin, other_admin, member = stage.guests(4)
    club = club_of(owner, admin, other_admin, member)
    path = f"{club['path']}/members"
    for one in (admin, other_admin):
        assert owner.patch(f"{path}/{one.id}", role="Admin")["role"] == "admin"
    for one in (owner, other_admin):
        admin.delete(f"{path}/{one.id}", "forbidden")
    admin.patch(f"{path}/{admin.id}", "forbidden", role="owner")
    member.patch(f"{path}/{member.id}", "forbidden", role="admin")
    owner.patch(f"{path}/{owner.id}", "invalid_request", role="member")
    admin.delete(f"{path}/{member.id}")
    other_admin.patch(f"{path}/{other_admin.id}", role="member")
    owner.patch(f"{path}/{other_admin.id}", role="owner")
    assert roles(owner, club) == [
        (other_admin.id, "owner"),
        (owner.id, "admin"),
        (admin.id, "admin"),
    ]


def test_an_owner_who_goes_is_succeeded_and_the_last_to_go_closes_the_club(stage):
    owner, first, second, admin = stage.guests(4)
    club = club_of(owner, first, second, admin)
    owner.patch(f"{club['path']}/members/{admin.id}", role="admin")
    owner.delete(f"{club['path']}/members/{owner.id}")
    assert roles(first, club)[0] == (admin.id, "owner")
    admin.delete("/me")
    assert roles(first, club) == [(first.id, "owner"), (second.id, "member")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda one: one.delete(f"{club['path']}/members/{one.id}"), (first, second)))
    assert stage.sql("SELECT FROM clubs") == []


def test_limits_on_members_and_clubs_hold_under_a_rush(stage, monkeypatch):
    monkeypatch.setattr(management, "MAX_MEMBERS", 3)
    owner, *guests = stage.guests(7)
    other = stage.add_worker()
    club = club_of(owner)

    def join(guest):
        return guest.request("POST", "/clubs/join", json={"invite": club["invite"]}).status_code

    def found(number):
        guest = owner.on(other) if number % 2 else owner
        return guest.request("POST", "/clubs", json={"name": "One more"}).status_code

    with ThreadPoolExecutor(8) as pool:
        joined = sorted(pool.map(join, [*guests[:3], *(one.on(other) for one in guests[3:])]))
        founded = list(pool.map(found, range(25)))
    assert joined == [200, 200, 409, 409, 409, 409]
    assert (founded.count(201), founded.count(409)) == (19, 6)


def test_members_and_races_come_in_pages_with_open_races_first(stage):
    owner, *members = stage.guests(5)
    club = club_of(owner, *members)
    lobby = owner.post("/races", 201, club_id=club["id"])
    over = [finished_race(*members[:2], club_id=club["id"]) for _ in range(2)]
    owner.post("/races", 201)

    def all_of(path):
        page = {"next": None}
        while (page := owner.get(path, limit=1, cursor=page["next"]))["next"]:
            yield from page["items"]
        yield from page["items"]

    codes = [race["code"] for race in all_of(f"{club['path']}/races")]
    assert codes == [lobby["code"], over[1]["code"], over[0]["code"]]
    ids = [one["player"]["id"] for one in all_of(f"{club['path']}/members")]
    assert ids == [owner.id, *(one.id for one in members)]


def test_a_clubs_race_tells_its_members_and_seats_nobody_else(stage):
    host, member, blocker, stranger = stage.guests(4)
    club = club_of(host, member, blocker)
    blocker.put(f"/me/blocks/{host.id}")
    stranger.patch("/me", invites="anyone")
    stranger.post("/races", "not_found", club_id=club["id"])
    host.post("/races", "invalid_request", club_id=club["id"], listed=True)
    race = host.post("/races", 201, club_id=club["id"], format="party")
    host.change(race, "invalid_request", listed=True)
    [event] = member.events()
    assert (event["type"], event["race_code"], event["club_id"], event["by"]["id"]) == (
        "club_race", race["code"], club["id"], host.id
    )  # fmt: skip
    assert host.events() == blocker.events() == stranger.events() == []
    assert "club" in stranger.race(race, "join", "forbidden")["detail"]
    host.race(race, "invite", "forbidden", player_id=stranger.id)
    member.race(race, "join")
    host.race(race, "start")
    stage.wait(3)
    play_out(race, host, member)
    stranger.race(race, "rematch", "forbidden")
    following = member.race(race, "rematch", 201)
    assert following["club_id"] == club["id"]
    stranger.race(race, "rematch", "forbidden")
    stranger.race(following, "join", "forbidden")


@pytest.mark.parametrize("format", ["single", "party", "event"])
def test_a_removed_host_loses_the_clubs_lobby_and_keeps_their_other_races(stage, format):
    owner, troll = stage.guests(2)
    club = club_of(owner, troll)
    race = troll.post("/races", 201, club_id=club["id"], format=format)
    own = troll.post("/races", 201)
    owner.race(race, "join")
    owner.delete(f"{club['path']}/members/{troll.id}")
    assert (seated(owner.race(race)), owner.race(race)["host_id"]) == ([owner.id], owner.id)
    assert seated(troll.race(own)) == [troll.id]


def test_the_next_round_leaves_out_whoever_was_removed_or_banned_meanwhile(stage):
    host, stays, removed, banned = everyone = stage.guests(4)
    club = club_of(*everyone)
    race = finished_race(*everyone, club_id=club["id"], format="party")
    host.delete(f"{club['path']}/members/{removed.id}")
    stage.operate("ban", banned.id)
    for one in everyone:
        one.race(race)
    assert set(seated(host.race(race, "next", 201))) == {host.id, stays.id}


def test_a_removed_host_is_told_and_can_write_nothing_more_on_the_clubs_page(stage):
    owner, troll = stage.guests(2)
    club = club_of(owner, troll)
    plain, titled = (finished_race(troll, owner, club_id=club["id"], title=t) for t in ("", "Rude"))
    owner.delete(f"{club['path']}/members/{troll.id}")
    event = troll.events()[-1]
    assert (event["type"], event["race_code"], event["club_id"]) == (
        "club_removed",
        None,
        club["id"],
    )
    troll.change(plain, "forbidden", title="Rude")
    troll.remove(titled, owner, "forbidden")
    troll.post(f"/series/{plain['code']}/close", "forbidden")
    assert [race["code"] for race in owner.get(f"{club['path']}/races")["items"]] == [plain["code"]]


def test_leaving_first_does_not_escape_a_bar(stage):
    owner, troll = stage.guests(2)
    club = club_of(owner, troll)
    path = f"{club['path']}/members/{troll.id}"
    troll.delete(path)
    owner.delete(path)
    owner.delete(path, "not_found")
    troll.post("/clubs/join", "barred", invite=club["invite"])


def test_no_club_is_left_to_a_banned_player(stage):
    owner, banned, heir, last = stage.guests(4)
    club = club_of(owner, banned, heir, last)
    owner.patch(f"{club['path']}/members/{banned.id}", role="admin")
    stage.operate("ban", banned.id)
    assert banned.get(club["path"])["invite"] is None
    owner.patch(f"{club['path']}/members/{banned.id}", "invalid_request", role="owner")
    owner.delete(f"{club['path']}/members/{owner.id}")
    assert roles(last, club)[0] == (heir.id, "owner")
    stage.operate("ban", heir.id)
    assert roles(last, club) == [(last.id, "owner"), (banned.id, "admin"), (heir.id, "member")]


def test_closing_a_club_cancels_its_lobbies_and_leaves_no_points(stage):
    owner, member = stage.guests(2)
    club = club_of(owner, member)
    finished_race(owner, member, club_id=club["id"])
    running = running_race(owner, member, club_id=club["id"])
    lobby = member.post("/races", 201, club_id=club["id"])
    owner.delete(club["path"])
    assert member.race(lobby)["status"] == "cancelled"
    assert play_out(running, owner, member)["status"] == "finished"
    member.board(expect="not_found", board="points", club=club["id"])
    entries = len(stage.sql("SELECT FROM board_entries"))
    assert stage.operate("rebuild_leaderboards") == entries
    assert stage.sql("SELECT FROM club_scores") == []


def test_points_leave_recordings_out_and_need_two_people_who_moved(stage):
    one, other = stage.guests(2)
    bot = stage.guest(bot=True)
    club = club_of(one, other, bot)
    finished_race(one, bot, club_id=club["id"])
    idle = running_race(one, other, club_id=club["id"])
    other.resign(other.race_game(idle))
    play_out(idle, one)
    assert points(one, club, players="all") == []
    finished_race(one, other, club_id=club["id"], rivals=[1, 1])
    assert points(one, club, period="week") == [(one.id, 2), (other.id, 1)]


def test_the_points_board_says_that_it_needs_a_club(guest):
    assert guest.board(expect="invalid_request", board="points")["field"] == "club"


def test_an_export_has_the_players_clubs_and_a_member_is_not_swept_away(stage):
    owner, idle = stage.guests(2)
    club = club_of(owner, idle)
    assert idle.get("/me/export")["clubs"] == idle.get("/me/clubs")["items"] != []
    loner = stage.guest()
    stage.wait(days=31)
    stage.workers[0].run(stage.workers[0].services.eraser.sweep())
    loner.get("/me", "unauthorized")
    assert len(roles(idle, club)) == 2


@pytest.mark.parametrize(
    ("scoring_hosts", "expected"),
    [("members", [True] * 3), ("admins", [True, True, False]), ("owner", [True, False, False])],
)
def test_the_owner_chooses_whose_races_give_points(stage, scoring_hosts, expected):
    owner, admin, member, rival = stage.guests(4)
    club = club_of(owner, admin, member, rival)
    owner.patch(f"{club['path']}/members/{admin.id}", role="admin")
    admin.patch(club["path"], "forbidden", scoring_hosts=scoring_hosts)
    owner.patch(club["path"], scoring_hosts=scoring_hosts)
    hosts = owner, admin, member
    races = [finished_race(host, rival, club_id=club["id"]) for host in hosts]
    assert [race["gives_club_points"] for race in races] == expected
    assert member.race(races[2], "rematch", 201)["gives_club_points"] == expected[2]
    scored = dict(points(owner, club))
    assert [host.id in scored for host in hosts] == expected
    stage.operate("rebuild_leaderboards")
    assert dict(points(owner, club)) == scored


def test_a_club_whose_only_member_is_banned_cannot_be_joined_until_that_is_lifted(stage):
    owner, guest = stage.guests(2)
    club = club_of(owner)
    stage.operate("ban", owner.id)
    guest.get(f"/club-invitations/{club['invite']}", "not_found")
    guest.post("/clubs/join", "not_found", invite=club["invite"])
    stage.operate("unban", owner.id)
    guest.post("/clubs/join", invite=club["invite"])
    assert dict(roles(guest, club)) == {owner.id: "owner", guest.id: "member"}
