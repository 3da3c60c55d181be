"""The pictures of shared links, and the tags that name them."""

import asyncio
import multiprocessing
import re
import struct
import subprocess
import sys
from html import unescape

import httpx
import pytest
from msgspec.structs import replace

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.pictures.drawing import draw
from pyramid_solitaire.api.pictures.renderer import QUEUE
from pyramid_solitaire.api.pictures.subjects import (
    RaceSubject,
    deal_subject,
    game_subject,
    race_subject,
)
from pyramid_solitaire.games.packing import pack_deck
from pyramid_solitaire.rules import shuffle
from pyramid_solitaire.wire.errors import UnavailableError
from tests.support.guest import finished_race, play_out, running_race
from tests.support.stage import staged


def fetch(asker, path, **headers):
    return asker.request("GET", f"/pictures/{path}", headers)


def picture(asker, path):
    answer = fetch(asker, path).raise_for_status()
    assert answer.headers["content-type"] == "image/png"
    assert struct.unpack(">4s12xII", answer.content[:24]) == (b"\x89PNG", 1200, 630)
    return answer.content


def subject_of(stage, race):
    worker = stage.workers[0]
    return race_subject(worker.run(worker.services.public_views.race(race["code"])))


def tags(stage, path):
    page = httpx.get(stage.url + path, verify=False).raise_for_status().text
    found = re.findall(r'<meta (?:property|name)="([^"]+)" content="([^"]*)">', page)
    return {name: unescape(content) for name, content in found if name != "og:url"}


def description(stage, race):
    return tags(stage, f"/race/{race['code']}")["og:description"]


def test_a_race_is_an_invitation_then_lanes_then_a_podium(stage):
    host, rival = stage.guest("علي 7"), stage.guest("李明 🇯🇵")
    race = host.post("/races", 201)
    rival.race(race, "join")
    seen = []

    def look():
        answer = fetch(stage.nobody, f"races/{race['code']}").raise_for_status()
        seen.append(answer.content)
        subject = subject_of(stage, race)
        return subject.layout, subject.headline, answer.headers["cache-control"]

    assert look() == ("lobby", "Come and race", "public, max-age=10")
    host.race(race, "start")
    assert look() == ("lanes", "About to start", "public, max-age=10")
    stage.wait(3)
    assert look() == ("lanes", "The race is on", "public, max-age=10")
    play_out(race, rival, host)
    assert look() == ("podium", "We have a winner", "public, max-age=600")
    assert re.match(r"1st 李明 🇯🇵, \d+/28 · 2nd \u2068علي 7\u2069, \d", description(stage, race))
    assert len(set(seen)) == 4


def test_a_race_that_cannot_be_joined_invites_nobody(stage):
    host, rival = stage.guests(2)
    full, locked, left = (host.post("/races", 201, max_players=2) for _ in range(3))
    rival.race(full, "join")
    host.change(locked, locked=True)
    host.race(left, "leave")
    for race in (full, locked, left):
        assert not subject_of(stage, race).joinable
        picture(stage.nobody, f"races/{race['code']}")


def test_a_race_that_nobody_won_has_no_podium(stage):
    racers = stage.guests(7)
    race = running_race(*racers)
    for racer in racers:
        racer.resign(racer.race_game(race))
    subject = subject_of(stage, race)
    assert (subject.layout, subject.headline, len(subject.racers)) == (
        "lanes",
        "No winner this time",
        5,
    )
    assert " · 2 more. " in description(stage, race)
    picture(stage.nobody, f"races/{race['code']}")


@pytest.mark.parametrize("typed", [{}, {"seed": "1"}], ids=["secret", "typed"])
@pytest.mark.parametrize("started", [False, True], ids=["lobby", "running"])
def test_an_open_race_looks_the_same_whatever_its_deal_and_whoever_asks(stage, typed, started):
    host, rival = stage.guests(2)
    race = running_race(host, rival, **typed) if started else host.post("/races", 201, **typed)
    path = f"races/{race['code']}"
    before, said = picture(host, path), tags(stage, f"/race/{race['code']}")
    for table in ("races", "games"):
        stage.sql(f"UPDATE {table} SET seed = 'other', deck = $1", pack_deck(shuffle("other")))
    # This worker has nothing in its cache.
    assert picture(stage.nobody.on(stage.add_worker()), path) == before
    assert tags(stage, f"/race/{race['code']}") == said


def test_a_game_is_refused_until_its_replay_is_public_even_to_its_player(stage):
    player, rival = stage.guests(2)
    race = running_race(player, rival)
    raced = player.resign(player.race_game(race))
    daily = player.resign(player.deal(kind="daily"))
    usual = tags(stage, "/")
    for game in (player.deal(seed="1"), raced, daily):
        refusal = player.get(f"/pictures/games/{game['id']}", "not_revealed")
        assert refusal == player.get(f"/games/{game['id']}/replay", "not_revealed")
        assert tags(stage, f"/replay/{game['id']}") == usual
        deal = f"/deal/{stage.seed_of(game)}"
        assert tags(stage, f"{deal}?ghost={game['id']}") == tags(stage, deal)
    rival.resign(rival.race_game(race))
    picture(stage.nobody, f"games/{raced['id']}")


def test_a_game_shows_the_pyramid_as_it_was_left(stage, guest):
    worker = stage.workers[0]
    for game in (guest.resign(guest.clear_some(guest.deal())), guest.win(guest.deal())):
        subject = game_subject(worker.run(worker.services.public_views.game(game["id"])))
        assert list(subject.pyramid) == game["pyramid"]
        picture(stage.nobody, f"games/{game['id']}")


@pytest.mark.parametrize("fate", ["hidden", "deleted"])
def test_a_hidden_or_deleted_player_is_not_named(stage, fate):
    troll, rival = stage.guest("Troll"), stage.guest("Rival")
    race = finished_race(troll, rival, title="Troll rules")
    game = troll.race_game(race)
    haunted = rival.post("/races", 201, ghosts=[game["id"]])
    lobby = troll.post("/races", 201)
    pages = [f"/race/{each['code']}" for each in (race, haunted, lobby)]
    pages += [f"/replay/{game['id']}", f"/deal/{game['seed']}?ghost={game['id']}"]
    assert all("Troll" in str(tags(stage, page)) for page in pages)
    if fate == "hidden":
        stage.operate("hide", troll.id)
    else:
        troll.delete("/me")
    for each in (race, haunted):
        assert "A player" in description(stage, each)
        assert "Rival" in description(stage, each)
    for page in pages:
        assert "Troll" not in str(tags(stage, page))


def test_names_and_titles_are_in_the_tags_and_not_in_the_picture(stage):
    host = stage.guest("Before")
    race = host.post("/races", 201, title="Old title")
    before = picture(host, f"races/{race['code']}")
    host.patch("/me", name="Ζωή")
    host.change(race, title="金曜日")
    assert tags(stage, f"/race/{race['code']}")["og:title"] == "金曜日"
    assert description(stage, race).endswith("Racers: Ζωή.")
    assert picture(host.on(stage.add_worker()), f"races/{race['code']}") == before


def test_a_pictures_words_are_drawn():
    """resvg silently leaves out text whose font is missing."""
    lobby = RaceSubject("lobby", "K7M2QX4P", True, "Come and race", "One pass", (), 0)
    changes = [{}, {"headline": "Race at any time"}, {"code": "R2FY5GHE"}]
    assert len({draw(replace(lobby, **change)) for change in changes}) == 3


def test_a_house_rival_is_named_as_the_computer(stage, guest):
    race = guest.post("/races", 201, rivals=[1])
    _, rival = subject_of(stage, race).racers
    assert rival.label == "computer"
    assert f"{race['players'][1]['name']} (computer)" in description(stage, race)


def test_a_cached_picture_is_not_sent_again_until_it_changes(stage, guest):
    race = guest.post("/races", 201)
    path = f"races/{race['code']}"
    first = fetch(guest, path)
    cached = {"If-None-Match": first.headers["etag"]}
    again = fetch(guest.on(stage.add_worker()), path, **cached)
    assert (again.status_code, again.content) == (304, b"")
    assert again.headers["cache-control"] == first.headers["cache-control"]
    stage.guest().race(race, "join")
    changed = fetch(guest, path, **cached)
    assert changed.status_code == 200
    assert changed.content != first.content


def test_a_deal_has_one_picture_however_its_seed_is_spelt(guest):
    assert picture(guest, "deals/Pizza/Night!") == picture(guest, "deals/pizza-night")
    assert picture(guest, "deals/pizza-day") != picture(guest, "deals/pizza-night")
    head = guest.request("HEAD", "/pictures/deals/pizza-night")
    assert (head.content, head.headers["cache-control"]) == (b"", "public, max-age=86400")


def test_what_is_not_there_is_refused_and_its_page_still_served(stage, guest):
    guest.get("/pictures/races/NOSUCH00", "not_found")
    guest.get("/pictures/games/%00", "not_found")
    guest.get(f"/pictures/deals/{'x' * 65}", "invalid_request")
    assert "og:image" not in tags(stage, "/replay/%00")
    assert "/pictures/deals/1" in tags(stage, "/deal/1?ghost=%00")["og:image"]


def test_concurrent_requests_share_one_drawing_and_a_full_queue_refuses(stage):
    worker = stage.workers[0]

    async def ask(seeds):
        renderer = worker.services.renderer
        asked = [asyncio.create_task(renderer.picture(deal_subject(seed))) for seed in seeds]
        try:
            return await asyncio.gather(*asked)
        finally:
            for each in asked:
                each.cancel()

    first, *rest = worker.run(ask(["same"] * 3 * QUEUE))
    assert isinstance(first, bytes)
    assert all(each is first for each in rest)
    with pytest.raises(UnavailableError, match="No picture"):
        worker.run(ask([str(number) for number in range(QUEUE + 2)]))


def test_the_drawing_process_ends_when_unused_and_comes_back(stage, guest):
    worker = stage.workers[0]
    before = set(multiprocessing.active_children())
    picture(guest, "deals/1")
    [drawer] = set(multiprocessing.active_children()) - before
    worker.run(worker.services.renderer.stop_if_idle())
    assert drawer.is_alive()
    worker.run(worker.services.renderer.stop_if_idle())
    assert not drawer.is_alive()
    picture(guest, "deals/2")


def test_a_worker_imports_no_drawing_library():
    script = "import sys, pyramid_solitaire.bootstrap; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pyramid_solitaire.api.pictures.renderer" in loaded
    assert "resvg_py" not in loaded


def test_pictures_have_a_rate_limit_of_their_own():
    with staged(rate_limits=True) as stage:
        for _ in range(limits.PICTURES.by_address.uses):
            stage.nobody.get("/pictures/races/NOSUCH00", "not_found")
        assert "pictures" in stage.nobody.get("/pictures/deals/1", "rate_limited")["detail"]
        stage.nobody.get("/daily/3")


@pytest.mark.parametrize("public_url", [None, "https://example.org/game"])
def test_each_shared_link_names_its_picture_by_an_absolute_url(public_url):
    with staged(public_url=public_url) as stage:
        name = '"><b>\\1'
        player = stage.guest(name)
        game = player.resign(player.clear_some(player.deal(seed="1")))
        code, feat = player.post("/races", 201)["code"], f"took {game['cleared']} of 28 cards"
        of_game, origin = f"games/{game['id']}", public_url or stage.url
        for page, path, title in [
            (f"/race/{code}", f"races/{code}", f"Race {name} at Pyramid"),
            (f"/replay/{game['id']}.", of_game, f"Pyramid replay: {name} {feat}"),
            (f"/deal/1?ghost={game['id']}&passes=3", of_game, f"{name} challenges you at Pyramid"),
            (f"/deal/2?ghost={game['id']}", "deals/2", "Pyramid deal “2”"),
            ("/deal/李+1", "deals/%E6%9D%8E%2B1", "Pyramid deal “李+1”"),
        ]:
            found = tags(stage, page)
            assert found["og:title"] == title
            assert found["og:image"].startswith(f"{origin}/api/v1/pictures/{path}?v=")
            assert (found["og:image:width"], found["og:image:height"]) == ("1200", "630")
            assert found["og:image:alt"]
            assert found["twitter:card"] == "summary_large_image"
            picture(stage.nobody, found["og:image"].partition("/pictures/")[2])
