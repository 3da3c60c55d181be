"""`pyramid-play login`, `switch` and `private`."""

import re

import pytest

from pyramid_client.terminal.commands import account
from tests.sdk.terminal import cells


@pytest.fixture
def login(run, monkeypatch):
    """Runs `login`, while a player answers the code that it prints."""
    print_lines = account.print_lines

    def login(player, verb="approve"):
        def read_and_answer(*lines):
            print_lines(*lines)
            if link := re.search(r"/connect/(\S+)", lines[0]):
                player.post(f"/app-requests/{link[1]}/{verb}")

        monkeypatch.setattr(account, "print_lines", read_and_answer)
        return run("login")

    return login


def test_signing_in_keeps_the_player_that_the_terminal_held(run, login, stage):
    run("club create Family --name Old")
    ann = stage.guest("Ann")
    with pytest.raises(SystemExit, match="denied"):
        login(ann, "deny")
    assert "Family" in run("clubs")

    printed = login(ann)
    assert "plays as Ann." in printed
    assert "in no club" in run("clubs")
    assert [row[:-1] for row in cells(run("switch"))[1:]] == [["Old"], ["*", "Ann"]]
    assert "App: pyramid-play" in run("token", ann)

    run(re.search("Old is still saved here: pyramid-play (.*)", printed)[1])
    assert "Anyone with this link" in run("club invite")
    assert "plays as Ann." in run("switch ann")


def test_signing_in_as_a_saved_player_keeps_their_wider_token(run, login, stage):
    browser = stage.guest()
    browser.token = run("token create --scope manage").strip()
    login(browser)
    assert "You created Family" in run("club create Family")


def test_a_member_who_signed_in_is_led_from_a_clubs_link_to_its_race(run, login, stage):
    ann = stage.guest()
    club = ann.post("/clubs", 201, name="Family")
    code = ann.post("/races", 201, club_id=club["id"])["code"]
    login(ann)
    assert run(f"{club['url']}?race={code}.").endswith(f"pyramid-play race {code}\n")


def test_a_terminal_whose_access_is_revoked_says_so(run, login, stage, capsys):
    ann = stage.guest()
    login(ann)
    (app,) = (token for token in ann.get("/me/tokens")["items"] if token["client_id"])
    run(f"token revoke {app['id']}", ann)
    with pytest.raises(SystemExit):
        run("private")
    assert "signed out; `pyramid-play login`" in capsys.readouterr().err


def test_a_private_player_is_told_why_a_board_lacks_them(run, stage):
    ann = stage.guest()
    assert "You are private" in run("private ON", ann)
    assert "private off" in run("board --around me", ann)
    assert "You are on public boards" in run("private off", ann)
