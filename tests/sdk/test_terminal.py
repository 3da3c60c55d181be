import json
import re
import signal
import subprocess
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from pyramid_client import Client
from pyramid_client.terminal.links import Link, parse_link, race_link
from pyramid_client.terminal.table import Table
from pyramid_solitaire.rules import Passes, Position, shuffle
from tests.hosting.nginx import bare, nginx
from tests.hosting.proxy import free_port
from tests.sdk.terminal import PROGRAM, Terminal
from tests.support.guest import Guest, finished_race, play_out, running_race
from tests.support.serve import INTERRUPTS_A_FINALISER, wait_until
from tests.support.stage import solution

SUITS = str.maketrans({"C": "♣", "D": "♦", "H": "♥", "S": "♠", "T": "10"})


@pytest.fixture
def launch(stage, tmp_path):
    with ExitStack() as stack:

        def launch(*arguments, **variables):
            terminal = Terminal(arguments, tmp_path, **{"PYRAMID_URL": stage.url} | variables)
            return stack.enter_context(closing(terminal))

        yield launch


def win(terminal, seed):
    """Presses each move's key once the screen offers it."""
    position = Position.deal(shuffle(seed), Passes.THREE)
    for made, move in enumerate(solution(seed)):
        if move in ("draw", "recycle"):
            key, offer = " ", f"space {move}"
        else:
            key = str(position.legal_moves().index(move) + 1)
            offer = f"{key} {move.translate(SUITS)}"
        terminal.shows(f"· {made} move", offer)
        terminal.press(key)
        position = position.play_all([move])


def test_a_newcomer_wins_a_game_and_is_the_same_player_next_time(launch, stage, tmp_path):
    terminal = launch("--seed", "Pizza Night", "--name", "Amber Ibis")
    terminal.shows("practice", "seed pizza-night", "add up to 13", "1 3♠+10♥", "pass 1 of 3")
    terminal.press("h")
    terminal.shows("← hint")
    terminal.press(" ")
    terminal.shows("· 1 move ·", "u undo")
    terminal.press("u")
    win(terminal, "pizza-night")
    terminal.shows(f"and {len(solution('pizza-night'))} moves!", "n new practice game")
    terminal.press("q")
    assert terminal.exit_status() == 0

    again = launch("ranked")
    again.shows("ranked · 0 moves")
    again.press("x")
    again.shows("Press x again to resign.")
    again.press("x")
    again.shows("You resigned.")
    again.press("n")
    again.shows("x resign")
    (file,) = tmp_path.rglob("tokens.json")
    assert file.stat().st_mode & 0o777 == 0o600
    player = Guest(stage, stage.workers[0], json.loads(file.read_text())["tokens"][stage.url])
    assert player.get("/me")["name"] == "Amber Ibis"
    assert [player.stats()[count] for count in ("won", "lost", "playing")] == [1, 1, 1]


def test_two_terminals_race_through_an_outage_and_go_on_to_a_rematch(launch, stage, relay):
    first, second = stage.guest("Amber Ibis"), stage.guest("Swift Oryx")
    host = launch("race", "--seed", "pizza night", PYRAMID_TOKEN=first.token, PYRAMID_URL=relay.url)
    host.shows("Friends join at", "only on this computer", "s start")
    code = re.search(r"/race/(\w+)", host.text)[1]
    link = f"{stage.url}/race/{code.lower()}"
    rival = launch(link, PYRAMID_TOKEN=second.token, PYRAMID_URL="")
    rival.shows("r ready")
    rival.press("r")
    host.shows("ready           Swift Oryx")
    host.press("s")
    host.shows("The cards are dealt in")
    rival.shows("The cards are dealt in")
    relay.down = True
    relay.cut()
    host.shows("Reconnecting…")
    stage.wait(3)
    relay.down = False
    win(host, "pizza-night")
    rival.shows(f"1 {'█' * 28} 28  won", "x resign")
    rival.press("xx")
    host.shows("You won in", "n rematch")
    host.press("n")
    rival.shows("n join the rematch")
    rival.press("n")
    rival.shows("The cards are dealt in")
    rival.press("q")
    assert rival.exit_status() == 0
    rematch = first.get(f"/races/{code}")["rematch_code"]
    assert rematch in rival.text.replace("\n", "").partition("To go back: pyramid-play")[2]


@pytest.mark.installs
def test_a_terminal_races_through_an_outage_behind_a_bare_proxy_pass(launch, stage, tmp_path):
    port, rival = free_port(), stage.guest("Swift Oryx")
    with nginx(tmp_path, port, bare(stage.url)):
        host = launch("race", "--seed", "pizza night", PYRAMID_URL=f"http://127.0.0.1:{port}")
        host.shows("Friends join at", "s start")
        race = {"code": re.search(r"/race/(\w+)", host.text)[1]}
        rival.race(race, "join")
        host.shows("Swift Oryx")
        host.press("s")
        host.shows("The cards are dealt in")
    host.shows("Reconnecting…")
    stage.wait(3)
    with nginx(tmp_path, port, bare(stage.url)):
        win(host, "pizza-night")
        rival.resign(rival.race_game(race))
        host.shows("You won in", "n rematch")
        host.press("n")
        host.shows("Friends join at")
        host.press("q")
        assert host.exit_status() == 0


@pytest.mark.parametrize("url", ["https://example.org", "https://example.org/race"])
def test_an_invitation_names_the_address_in_use_unless_that_is_loopback(url):
    race = SimpleNamespace(code="K7M2QX4P", url="http://upstream:8000/race/K7M2QX4P")
    race.series = SimpleNamespace(code=race.code)
    assert parse_link(race_link(race, url))[:2] == (url, race.code)
    for loopback in ("http://localhost:8000", "http://127.0.0.1", "http://[::1]:80"):
        assert race_link(race, loopback) == race.url


def test_an_outage_just_as_the_countdown_begins_costs_no_game(stage, relay):
    with Client(relay.url, stage.guest().token) as client, client.socket() as socket:
        table = Table(client, socket)
        table.open_race(client.races.create())
        table.press("s")
        race = socket.watch_race(table.race, until=lambda race: race.my_game_id)
        relay.down = True
        relay.cut()
        wait_until(lambda: not table.connected)
        table.refresh()
        assert (table.race.status, table.game) == ("countdown", None)
        relay.down = False
        assert wait_until(lambda: table.refresh() or table.game).id == race.my_game_id


def test_a_latecomer_watches_and_an_interrupt_gives_up_a_lobby_seat(launch, stage):
    host = stage.guest("Amber Ibis")
    late = launch("race", running_race(host)["code"])
    lobby = host.post("/races", 201)
    seated = launch("RACE", lobby["code"], PYRAMID_TOKEN=stage.guest().token)
    late.shows("so you are watching.", "The race is running.", "Amber Ibis")
    seated.shows("r ready")
    seated.process.send_signal(signal.SIGINT)
    assert seated.exit_status() == 0
    assert [racer["id"] for racer in host.race(lobby)["players"]] == [host.id]


def test_an_interrupt_that_lands_in_a_finaliser_is_not_lost(launch):
    terminal = launch("--seed", "1", **INTERRUPTS_A_FINALISER)
    terminal.shows("q quit")
    terminal.process.send_signal(signal.SIGUSR1)
    assert terminal.exit_status() == 0


def test_the_first_link_seats_a_terminal_in_a_later_round_and_it_follows_to_the_score(
    launch, stage
):
    host, ann, ben, late = stage.guest(), stage.guest("Amber Ibis"), *stage.guests(2)
    first = host.post("/races", 201, format="event", seated=False, rounds=3)

    def deal(race):
        host.race(race, "start")
        stage.wait(3)

    for guest in (ann, ben):
        guest.race(first, "join")
    deal(first)
    play_out(first, ann, ben)
    second = host.race(first, "rematch", 201)
    for guest in (ann, ben):
        guest.race(second, "join")
    terminal = launch(first["url"], PYRAMID_TOKEN=late.token, PYRAMID_URL=stage.url)
    terminal.shows("round 2 of 3", "2 pts  Amber Ibis", "r ready")
    deal(second)
    terminal.shows("x resign")
    play_out(second, ann, ben)
    terminal.shows("The race ends in", "if nobody moves")
    terminal.press("xx")
    terminal.shows("The race goes to Amber Ibis", "The host opens the next round")
    third = host.race(second, "next", 201)
    terminal.shows("round 3 of 3")
    stage.wait(3)
    play_out(third, ann, ben, late)
    terminal.shows("The series goes, with 8 points, to Amber Ibis")


def test_a_terminal_takes_an_invitation(launch, stage):
    ann, ben = stage.guest("Amber Ibis"), stage.guest()
    finished_race(ann, ben)
    terminal = launch(PYRAMID_TOKEN=ben.token)
    terminal.shows("practice")
    race = ann.post("/races", 201, format="party")
    ann.race(race, "invite", player_id=ben.id)
    terminal.shows("An invitation to race, from Amber Ibis")
    terminal.press("j")
    terminal.shows(f"race {race['code']}", "r ready")


def test_a_terminal_hears_of_a_clubs_race_and_tells_namesakes_apart_in_it(launch, stage):
    ann, twin = stage.guest("Amber Ibis"), stage.guest("Amber Ibis")
    twin.post("/clubs/join", invite=ann.post("/clubs", 201, name="Third floor")["invite"])
    member = launch(PYRAMID_TOKEN=twin.post("/me/tokens", 201, scopes=["play"])["token"])
    member.shows("practice")
    host = launch("--rated", "race", "--club", "third floor", PYRAMID_TOKEN=ann.token)
    host.shows("Members join at")
    assert [race["rated"] for race in ann.get("/me/races")["items"]] == [True]
    member.shows("A race is open in Third floor, from Amber Ibis", "j join it")
    member.press("j")
    host.shows(f"#{ann.id[-4:]} Amber Ibis", f"#{twin.id[-4:]} Amber Ibis")


def test_a_terminals_host_puts_off_a_takeover_and_locks_the_lobby(launch, stage):
    guest = stage.guest()
    terminal = launch("race")
    terminal.shows("Friends join at")
    race = {"code": re.search(r"/race/(\w+)", terminal.text)[1]}
    guest.race(race, "join")
    due = guest.race(race, "ready", ready=True)["takeover_at"]
    terminal.shows("The guests can start without the host", "w wait for me")
    stage.wait(5)
    terminal.press("w")
    wait_until(lambda: guest.race(race)["takeover_at"] > due)
    terminal.press("l")
    terminal.shows("l unlock")
    stage.guest().race(race, "join", "race_locked")


def test_a_terminal_counts_down_to_each_ending_and_its_host_closes_the_race(launch, stage):
    host, quitter, winner = stage.guests(3)
    race = running_race(host, quitter, winner, format="party", last_call_s=300)
    terminal = launch("race", race["code"], PYRAMID_TOKEN=host.token)
    terminal.shows("k close the race")
    assert "if nobody moves" not in terminal.text
    quitter.resign(quitter.race_game(race))
    terminal.shows("The race ends in 0:", "if nobody moves.")
    winner.win(winner.race_game(race))
    terminal.shows("Last call after a win: 4:", " left, or 0:")
    terminal.press("kx")
    terminal.shows("Press x again to resign.")
    terminal.press("k")
    terminal.shows("Press k again to close the race.")
    assert not host.race(race)["closed_at"]
    terminal.press("k")
    terminal.shows("The host has closed the race: 0:")
    assert "if nobody moves" not in terminal.text
    stage.wait(15)
    terminal.shows("Time is up.", "n rematch")


def test_a_racer_who_is_offline_is_shown_the_longer_wait(launch, stage, relay):
    done, racer = stage.guests(2)
    race = running_race(done, racer)
    terminal = launch("race", race["code"], PYRAMID_TOKEN=racer.token, PYRAMID_URL=relay.url)
    terminal.shows("space draw")
    terminal.press(" ")
    terminal.shows("· 1 move ·")
    done.resign(done.race_game(race))
    terminal.shows("The race ends in 0:")
    relay.go_offline()
    terminal.shows("Reconnecting…", "The race ends in 1:")


def test_a_removed_racer_is_told_until_the_host_undoes_it(launch, stage):
    host, troll = stage.guest(), stage.guest("Rude Name")
    race = running_race(host, troll)
    terminal = launch("race", race["code"], PYRAMID_TOKEN=troll.token)
    terminal.shows("Rude Name", "x resign")
    host.remove(race, troll)
    terminal.shows("The host has removed you. Your game still counts.", "Removed player")
    play_out(race, host, troll)
    terminal.shows("The race goes to", "The host has removed you.")
    assert "rematch" not in terminal.text
    host.delete(f"/races/{race['code']}/bars/{troll.id}")
    terminal.shows("Rude Name", "n rematch")
    assert "removed" not in terminal.text


def test_a_terminal_without_unicode_tells_the_suits_by_letter(launch):
    terminal = launch("--seed", "pizza night", LC_ALL="C")
    terminal.shows("1 3S+10H", "q quit")
    assert "?" not in terminal.text


def test_a_refusal_is_one_plain_line(launch):
    terminal = launch("--passes", "2")
    assert terminal.exit_status() == 1
    assert terminal.text.startswith("pyramid-play: passes: ")
    assert "Traceback" not in terminal.text


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "this needs a terminal"),
        (["K7M2QX4P"], "to join a race, put `race` first"),
        (["race", "K7M2QX4P", "--seed", "7"], "host chooses its seed"),
        (["ranked", "--club", "Family"], "--club is for a race that you host"),
        (["board", "--date", "Friday"], "give a date such as"),
        (["board", "--limit", "0"], "give a number from 1"),
        (["club", "create", b"\xff"], "is not text in this terminal's encoding"),
    ],
)
def test_a_mistaken_command_says_what_is_wrong(arguments, complaint):
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    assert done.returncode == 2
    assert complaint in done.stderr


@pytest.mark.parametrize("pasted", ["{}", "{}.", "({}).", "<{}>", "“{}”", " {}。"])
def test_a_link_is_read_out_of_the_sentence_around_it(pasted):
    site = "https://cards.example/pyramid"
    assert parse_link(pasted.format(f"{site}/race/K7M2QX4P")) == Link(site, code="K7M2QX4P")
    assert parse_link(pasted.format(f"{site}/race/K7M2QX4P/?a=b#c")) == Link(site, code="K7M2QX4P")
    deal = parse_link(pasted.format(f"{site}/deal/a%3E?passes=1"))
    assert deal == Link(site, seed="a>", passes="1")


def test_a_deals_link_and_a_races_are_opened_with_a_full_stop_on_them(launch, stage):
    launch(f"{stage.url}/deal/pizza-night?passes=1.", PYRAMID_URL="").shows(
        "seed pizza-night", "pass 1 of 1"
    )
    race = stage.guest().post("/races", 201, seed="1")
    launch("race", f"({race['url']}).", PYRAMID_URL="").shows("r ready")


def test_a_player_who_is_alone_races_the_computer_and_reviews_the_game(launch, stage):
    terminal = launch("computer", "--level", "3", "--difficulty", "easy")
    terminal.shows("easy", "dealt in", "computer: Sage the Owl")
    stage.wait(3)
    terminal.shows("space draw")
    terminal.press(" ")
    terminal.shows("· 1 move ·")
    terminal.press("xx")
    terminal.shows("The race goes to computer: Sage the Owl", "v review", "Unrated: ")
    terminal.press("v")
    terminal.shows("still left a chance")


def test_a_quick_race_says_what_it_waits_for_and_starts_by_itself(launch, stage):
    terminal = launch("quick")
    terminal.shows("Looking for rivals", "you race the computer", "starts by itself")
    stage.wait(7)
    terminal.shows("dealt in", "computer: Dozy")


def test_a_challenge_link_races_its_ghost_or_else_deals_its_seed(launch, stage):
    sender = stage.guest("Sender")
    ghost = sender.win(sender.deal(seed="1"))
    launch(f"{stage.url}/deal/1?ghost={ghost['id']}&passes=3.").shows("dealt in", "ghost: Sender")
    launch(f"{stage.url}/deal/1?ghost=gone&passes=3").shows(
        "practice", "seed 1", "no player's game"
    )
