"""The release's `serve` stops, and today's serves the same embedded stores."""

import json
import re
import subprocess
import zipfile

import pytest

from tests.released.releases import COMMITS, PUBLIC_URL, differences
from tests.released.trees import command_of
from tests.support.guest import Guest
from tests.support.serve import Serve, wait_until
from tests.support.stage import Remote, solution

SEED = "pizza-night"
SETTINGS = {"rate_limits": "off", "bot_win_s": 0, "deal_stock": 2, "public_url": PUBLIC_URL}


def sign_up(remote, name):
    made = Guest(None, remote).post("/players", 201, name=name)
    return Guest(None, remote, made["token"], made["player"]["id"])


def lobby(host, *guests, **form):
    race = host.post("/races", 201, seed=SEED, **form)
    for guest in guests:
        guest.race(race, "join")
    return race


def dealt(player, race):
    wait_until(lambda: player.race(race)["status"] != "countdown")
    return player.race_game(race)


def without_can_start(fields):
    """It turns true 15 s after a rematch is opened, and this test runs on the real clock."""
    return {name: value for name, value in fields.items() if name != "can_start"}


def deals_in_stock(service, command, backup):
    subprocess.check_call([*command, "backup", backup, "--data-dir", service.data_dir])
    with zipfile.ZipFile(backup) as archive:
        return json.loads(archive.read("manifest.json"))["tables"]["deal_stock"]["rows"]


@pytest.mark.parametrize("version", COMMITS)
def test_a_data_folder_is_served_as_it_was_left_and_play_goes_on(version, tmp_path):
    line, command, has_clubs = solution(SEED), command_of(COMMITS[version]), version != "1.0"
    with Serve(command=command, **SETTINGS) as old:
        remote = Remote(old.url)
        ann, ben, eve, deleted = (sign_up(remote, name) for name in ("Ann", "Ben", "Eve", "Gone"))
        form, club_paths = {}, []
        if has_clubs:
            club = ann.post("/clubs", 201, name="Third floor")
            for member in (ben, eve, deleted):
                member.post("/clubs/join", invite=club["invite"])
            form = {"format": "party", "title": "Friday", "club_id": club["id"]}
            club_paths = [f"/clubs/{club['id']}/{part}" for part in ("members", "races")]
        first = ann.race(lobby(ann, ben, deleted, **form), "start")
        running, waiting = ben.race(lobby(ben, ann), "start"), lobby(ann, **form)
        ann.play(dealt(ann, first), line)
        ben.resign(ben.play(ben.race_game(first), line[:20]))
        deleted.delete("/me")
        second = ann.race(first, "rematch", 201)
        if has_clubs:
            ann.remove(second, eve)
        ben.play(dealt(ben, running), line[:5])
        practice = ben.play(ben.deal(seed=SEED), line[:5])
        wait_until(lambda: deals_in_stock(old, command, tmp_path / "backup"))

        board = f"/leaderboards/3?board=deal&seed={SEED}"
        board += f"&club={club['id']}" if has_clubs else ""
        paths = ["/me/export", "/me/races", board, *club_paths]
        paths += [f"/series/{first['code']}", "/me/events"] if has_clubs else []

        def answers():
            asked = (player.request("GET", path) for player in (ann, ben) for path in paths)
            return [response.json(object_hook=without_can_start) for response in asked]

        before = answers()
        assert old.stop() == 0
        with Serve(data_dir=old.data_dir, port=old.port, **SETTINGS) as new:
            assert list(differences("answers", before, answers())) == []

            if has_clubs:
                assert ann.board(board="deal", seed=SEED)["items"] == []
                eve.race(second, "join", "barred")
            ann.race(second)  # A rematch starts itself once its racers are there.
            assert ben.race(first, "rematch")["status"] == "countdown"
            ben.race(waiting, "join")
            assert ann.race(waiting, "start")["status"] == "countdown"
            assert ben.play(practice, line[5:])["status"] == "won"
            ben.play(ben.race_game(running), line[5:])
            ann.resign(ann.move(ann.race_game(running), "draw"))
            assert ann.race(running)["winner_id"] == ben.id
            for racer in (ann, ben):
                racer.resign(dealt(racer, second))
            standings = ann.series(first)["standings"]
            assert [each["by_round"] for each in standings] == [[5, 0], [2, 0], [0, None]]
            # 1.0 stocked deals without grading them.
            assert ann.post("/races", 201)["difficulty"] in ("easy", "medium", "hard")
            assert not re.search(r'"level": ?"(error|critical)"', new.log), new.log
