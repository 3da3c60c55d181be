"""The operators' console, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_clubs import off_thread
from tests.browser.visitor import SMALL_PHONE
from tests.hosting.client import operate
from tests.support.guest import win_at_pace

pytestmark = pytest.mark.marathon

NAME = "<img src=x onerror=alert(1)>"
TEXT = "</p><script>alert(1)</script>&amp; " + "W" * 20


def confirm(operator, verb, note=""):
    operator.button(verb).first.tap()
    sheet = operator.role("dialog", verb)
    sheet.get_by_label("Note for the log").fill(note)
    sheet.get_by_role("button", name=verb).tap()
    expect(sheet).to_have_count(0)


def test_from_the_printed_link_to_a_report_its_replay_a_void_a_ban_and_an_undo(site, visit):
    cheat, reporter, own = site.player(NAME), site.player("Fair"), site.player("Own")
    game, cheat_id = cheat.win(kind="ranked"), cheat.get("/me")["id"]
    reporter.post("/reports", player_id=cheat_id, game_id=game["id"], complaint=TEXT)
    reporter.call("DELETE", "/me")
    words = "operators", "grant", "Night shift", "--port", site.port
    printed = off_thread(lambda: operate(*words, database_url=site.database_url)).output
    link = re.search(r"http\S+", printed)[0]

    operator = visit(link, own, **SMALL_PHONE)
    operator.button("Sign in").tap()
    operator.role("link", re.compile("open report")).tap()
    report = operator.rows("Reports").filter(has_text=TEXT)
    expect(report).to_contain_text("from a deleted player")
    report.get_by_role("link", name="See the game").tap()
    operator.role("link", "Watch the replay").tap()
    operator.button("Play").tap()
    operator.sees(re.compile("Next: move [3-9] of"))
    operator.page.go_back()
    confirm(operator, "Void", TEXT)
    expect(operator.button("Unvoid")).to_be_visible()
    assert cheat.get(f"/games/{game['id']}/replay")["voided"]

    operator.role("link", NAME).tap()
    confirm(operator, "Ban")
    expect(operator.button("Unban")).to_be_visible()
    assert cheat.get("/me")["banned"]
    operator.page.reload()
    expect(operator.rows("Actions").first).to_contain_text(re.compile("Banned.*Night shift"))
    confirm(operator, "Undo")
    expect(operator.button("Ban")).to_be_visible()
    assert "banned" not in cheat.get("/me")

    assert operator.token == own.token
    assert "oplink_" not in " ".join([operator.page.url, *operator.requests[1:]])
    late = visit(link, **SMALL_PHONE).tolerate("404")
    late.button("Sign in").tap()
    late.sees("This link has been used")
    assert late.token is None


def test_every_section_keeps_text_as_text_fits_a_phone_and_closes_on_revocation(stage, at):
    player, member = stage.guest(NAME), stage.guest("Member")
    game = win_at_pace(player, [0.13])
    stage.sql("UPDATE games SET held = true")
    club = player.post("/clubs", 201, name=TEXT)
    member.post("/clubs/join", invite=club["invite"])
    member.post("/reports", 201, player_id=player.id, complaint=TEXT)
    player.post("/races", 201, title=TEXT, listed=True)
    rename = {"command": "clubs rename", "subject_id": club["id"], "name": NAME, "note": TEXT}
    stage.operator(NAME).post("/admin/actions", **rename)

    operator = at("/admin", **SMALL_PHONE).tolerate("401")
    operator.page.get_by_label("Link").fill(f"{stage.url}/admin#{stage.operator_link(NAME)}")
    operator.button("Sign in").tap()
    operator.sees("Last backup")
    for path, text in {
        "": NAME,
        "/reports": TEXT,
        "/games": NAME,
        f"/games/{game['id']}": NAME,
        "/players?name=%3Cimg": NAME,
        f"/players/{player.id}": TEXT,
        "/races": TEXT,
        "/clubs": NAME,
        f"/clubs/{club['id']}": TEXT,
        "/log": TEXT,
    }.items():
        operator.open(f"/admin{path}").sees(text)
        expect(operator.page.locator("main img, main script")).to_have_count(0)
        assert operator.page.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert operator.accessibility_faults() == [], path

    stage.sql("DELETE FROM operators")
    operator.role("link", "Reports").tap()
    expect(operator.button("Sign in")).to_be_visible()
    assert (operator.token, len(stage.sql("SELECT FROM players"))) == (None, 2)


def test_questions_and_the_search_read_as_they_should(stage, at):
    player = stage.guest("مريم")
    game = win_at_pace(player, [1])
    operator = at(f"/admin#{stage.operator_link('Head')}", **SMALL_PHONE).tolerate("4(00|22)")
    operator.button("Sign in").tap()
    operator.sees("Last backup")

    operator.open(f"/admin/games/{game['id']}").button("Void").tap()
    about = operator.role("dialog", "Void").locator("bdi")
    expect(about).to_have_css("direction", "ltr")

    operator.open(f"/admin/players/{player.id}").button("Set limits").tap()
    operator.page.get_by_label("Times the usual").fill("ten")
    operator.role("dialog", "Set limits").get_by_role("button", name="Set limits").tap()
    operator.sees("It has to be a whole number")

    operator.open("/admin/players?name=Nobody").role("link", "Players").tap()
    expect(operator.page.get_by_label("Name, id or link")).to_have_value("")
    operator.page.go_back()
    expect(operator.page.get_by_label("Name, id or link")).to_have_value("Nobody")
