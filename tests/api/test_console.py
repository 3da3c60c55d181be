"""The routes under /admin, and the links that lead to them."""

import json

import httpx
import pytest

from pyramid_solitaire.api.web_client import FOLDER
from tests.contract.documents import OPERATIONS
from tests.hosting.client import operate
from tests.support.guest import Guest, running_race, win_at_pace


@pytest.fixture
def admin(stage):
    return stage.operator("Night shift")


def act(admin, command, subject_id, expect=200, **form):
    return admin.post("/admin/actions", expect, command=command, subject_id=subject_id, **form)


def undo(admin, action, expect=200):
    return admin.post(f"/admin/actions/{action['number']}/undo", expect)


def test_a_link_works_once_and_for_fifteen_minutes(stage):
    def use(link, expect=200):
        return stage.nobody.post("/operator-links/use", expect, link=link)

    first, second = stage.operator_link("Ann"), stage.operator_link("Ann")
    Guest(stage, stage.workers[0], first).get("/admin/status", "unauthorized")
    stage.nobody.post("/device-links/use", "not_found", link=first)
    stage.wait(899)
    assert use(f" <https://example.org/admin#{first}>.\n")["operator"]["name"] == "Ann"
    use(first, "not_found")
    stage.wait(1)
    use(second, "not_found")
    for wrong in ("", "oplink_", "\0", stage.guest().post("/me/device-links", 201)["link"]):
        use(wrong, "not_found")


def test_no_player_can_obtain_the_scope_and_an_operator_is_no_player(stage, guest, admin):
    for scopes in (["operate"], ["manage", " OPERATE "]):
        assert guest.post("/me/tokens", "invalid_request", scopes=scopes)["field"] == "scopes"
    asked = {"client_id": "App", "scope": "operate"}
    answer = httpx.post(f"{stage.url}/oauth/device", data=asked, trust_env=False)
    assert answer.json()["error"] == "invalid_scope"
    for route in OPERATIONS.values():
        if route.get("x-scope") in ("read", "play", "manage"):
            path = route["path"].removeprefix("/api/v1").replace("{", "").replace("}", "")
            assert admin.request(route["method"], path).status_code == 401, path
    with admin.socket(hello=False) as socket:
        assert socket.ask("hello", token=admin.token)["error"]["code"] == "unauthorized"


def test_commands_grant_list_and_revoke_and_each_action_says_who_took_it(stage, guest):
    def run(*words):
        result = operate(*words, "--json", database_url=stage.database_url)
        assert result.exit_code == 0, result.output
        return json.loads(result.output)

    url = run("operators", "grant", " Zoë ", "--public-url", "https://example.org/cards/")["url"]
    assert url.startswith("https://example.org/cards/admin#oplink_")
    assert [(one["name"], one["signed_in_at"]) for one in run("operators", "list")] == [
        ("Zoë", None)
    ]
    phone, tablet, other = map(stage.operator, ("Zoë", "Zoë", "Ben"))
    act(phone, "players hide", guest.id, note=" Two\nlines ")
    run("players", "unhide", guest.id, "--by", "Cat")
    run("operators", "revoke", phone.id)
    phone.get("/admin/status", "unauthorized")
    assert tablet.get("/admin/me")["name"] == "Zoë"
    run("operators", "revoke", "zoë")
    tablet.get("/admin/status", "unauthorized")
    assert [
        (one["operator_name"], one["operator_id"], one["note"])
        for one in other.get("/admin/actions")["items"]
    ] == [("Cat", None, None), ("Zoë", phone.id, "Two lines")]
    other.delete("/admin/me")
    assert stage.sql("SELECT FROM operators") == []


def test_every_command_changes_something_and_can_be_undone(stage, admin):
    player, member = stage.guests(2)
    game = win_at_pace(player, [0.13])
    club = player.post("/clubs", 201, name="Ours")
    member.post("/clubs/join", invite=club["invite"])
    report = member.post("/reports", 201, player_id=player.id, complaint="Quick")
    race = stage.guest().post("/races", 201)
    stage.sql("UPDATE games SET held = true WHERE id = $1", game["id"])
    subjects = {"players": member.id, "games": game["id"], "clubs": club["id"]}
    subjects |= {"races": race["code"], "reports": report["id"]}
    arguments = {"rename": {"name": "New"}, "limits": {"factor": 5}}
    arguments |= {"hand-over": {"player_id": member.id}}
    commands = [
        *(f"players {verb}" for verb in ("rename", "unlock", "hide", "unhide", "limits")),
        *(f"players {verb}" for verb in ("ban", "unban", "mark-bot", "unmark-bot")),
        *(f"games {verb}" for verb in ("release", "void", "unvoid")),
        *(f"clubs {verb}" for verb in ("rename", "unlock", "suspend", "unsuspend", "hand-over")),
        "races cancel",
        "reports resolve",
    ]

    def state():
        paths = [f"/admin/{kind}/{subjects[kind]}" for kind in ("players", "games", "clubs")]
        return [admin.get(path) | {"actions": None} for path in (*paths, "/admin/reports")]

    before, done = state(), []
    for command in commands:
        kind, verb = command.split()
        done.append(act(admin, command, subjects[kind], **arguments.get(verb, {})))
    assert [(one["command"], one["number"]) for one in done] == list(
        zip(commands, range(1, len(commands) + 1), strict=True)
    )
    assert act(admin, "reports resolve", report["id"])["number"] is None
    for action in reversed(done):
        assert undo(admin, action)["undoes"] == action["number"]
    assert state() == before
    log = admin.get("/admin/actions")["items"]
    assert [one["undone"] for one in log] == [False] * len(done) + [True] * len(done)


def test_a_mistaken_action_is_refused_and_not_logged(guest, admin):
    for command, form, field in (
        ("players rename", {}, "name"),
        ("players rename", {"name": "x" * 33}, "name"),
        ("clubs rename", {"name": "\0"}, "name"),
        ("players ban", {"name": "Extra"}, "name"),
        ("players limits", {"factor": 101}, "factor"),
        ("players ban", {"note": "x" * 501}, "note"),
        ("operators grant", {}, "command"),
    ):
        assert act(admin, command, guest.id, "invalid_request", **form)["field"] == field
    for command in ("players unban", "games void", "clubs suspend", "races cancel"):
        act(admin, command, "a\0", "not_found")
    undo(admin, {"number": 2**63}, "not_found")
    assert admin.get("/admin/players", "invalid_request", name="a\0")["field"] == "name"
    assert admin.get("/admin/actions")["items"] == []


def test_an_operator_sees_a_secret_games_timing_but_no_card_or_seed(stage, admin):
    quick, slow = stage.guests(2)
    race = running_race(quick, slow)
    game = win_at_pace(quick, [0.13], quick.race_game(race))
    stage.sql("UPDATE games SET held = true WHERE id = $1", game["id"])
    shown = admin.get(f"/admin/games/{game['id']}")
    assert (shown["revealed"], set(shown["gaps_ms"])) == (False, {130})
    admin.get(f"/admin/games/{slow.race_game(race)['id']}", "not_allowed")
    status, [suspect] = admin.get("/admin/status"), admin.get("/admin/suspects")["items"]
    assert (status["held_game_count"], suspect["game_id"]) == (1, game["id"])
    seen = json.dumps([shown, status, suspect, admin.get(f"/admin/players/{quick.id}")])
    [(seed,)] = stage.sql("SELECT seed FROM games WHERE id = $1", game["id"])
    cards = [f'"{rank}{suit}' for rank in "A23456789TJQK" for suit in "CDHS"]
    assert [each for each in (seed, *cards) if each in seen.replace(race["code"], "")] == []


def test_a_club_is_found_renamed_suspended_and_handed_over(stage, admin):
    owner, member, outsider = stage.guests(3)
    club = owner.post("/clubs", 201, name="100% Rude")
    id, path = club["id"], f"/clubs/{club['id']}"
    member.post("/clubs/join", invite=club["invite"])
    lobby = owner.post("/races", 201, club_id=id)
    for name, count in (("% rUDE ", 1), (id, 1), ("", 1), ("_", 0)):
        assert len(admin.get("/admin/clubs", name=name)["items"]) == count
    assert club["invite"] not in json.dumps(admin.get(f"/admin{path}"))

    act(admin, "clubs rename", id, name="Polite")
    owner.patch(path, "forbidden", name="Rude")
    assert owner.patch(path, name="Polite", scoring_hosts="owner")["name"] == "Polite"

    suspension = act(admin, "clubs suspend", id)
    for refusal in (
        outsider.post("/clubs/join", "not_found", invite=club["invite"]),
        owner.post("/races", "forbidden", club_id=id),
        member.race(lobby, "join", "forbidden"),
    ):
        assert "suspended" in refusal["detail"]
    owner.race(lobby, "leave")
    undo(admin, suspension)
    member.post("/races", 201, club_id=id)

    act(admin, "clubs hand-over", id, "not_allowed", player_id=outsider.id)
    act(admin, "clubs hand-over", id, player_id=member.id)
    assert (member.get(path)["role"], owner.get(path)["role"]) == ("owner", "member")


def test_no_site_may_frame_the_console_and_no_player_caches_it(stage):
    page = httpx.get(f"{stage.url}/admin/reports", trust_env=False)
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert (page.status_code, page.headers["referrer-policy"]) == (200, "no-referrer")
    scripts = (FOLDER / "assets").glob("*.js")
    [console] = [each.name for each in scripts if "operator-links" in each.read_text("utf-8")]
    assert console not in (FOLDER / "sw.js").read_text("utf-8") + page.text
