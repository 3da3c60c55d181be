"""Records the last release that `releases.py` lists: `python -m tests.released.record`.

The work is done in the release's own tree, by its service and its `tests/support`. The story is
played on the backup of the release before, so a record also holds rows that were upgraded once.
"""

import json
import lzma
import shutil
import subprocess
import sys
from itertools import product
from urllib.parse import urlencode

from tests.released.releases import COMMITS, RECORDS, operate, restored
from tests.released.story import Story
from tests.released.trees import installed, python_of

MODES = ("1", "3", "unlimited")
WAITS_S = (10, 51, 600, 3600, 86_400, 7 * 86_400)
"""After each of these in turn, the release is asked what has become of the open races."""


def record_in_its_tree(version):
    tree = installed(COMMITS[version])
    copy = shutil.copytree(RECORDS.parent, tree / "tests/released", dirs_exist_ok=True)
    command = [python_of(tree), "-m", "tests.released.record", "--here"]
    subprocess.check_call(command, cwd=tree, stdout=subprocess.DEVNULL)  # It logs each request.
    for name in (f"{version}.backup", f"{version}.json.xz"):
        shutil.copy(copy / "records" / name, RECORDS)


def record_here(version):
    backup = RECORDS / f"{version}.backup"
    backup.unlink(missing_ok=True)
    with restored(list(COMMITS)[-2]) as earlier:
        notes = Story(earlier.stage).play(earlier)
        operate(earlier.stage.database_url, "backup", backup)

    with restored(version, notes) as old:
        races = [old.race(label) for label in notes["races"]]
        asked = [*player_questions(old), *race_questions(old, races), *board_questions(old)]
        notes["answers"] = [(*question, old.ask(*question)) for question in dict.fromkeys(asked)]
        notes["later"] = []
        for wait_s in WAITS_S:
            codes = [race["code"] for race in races if race["status"] != "finished"]
            old.stage.wait(wait_s)
            notes["later"].append((wait_s, [outline(old, f"/races/{code}") for code in codes]))
    (RECORDS / f"{version}.json.xz").write_bytes(lzma.compress(json.dumps(notes).encode()))


def outline(old, path):
    """The part of a race that does not depend on the order in which deadlines are met."""

    def only(names, fields):
        return {name: fields[name] for name in names.split() if name in fields}

    answer = old.ask(None, path)
    race = answer["body"] = only("code status host_id winner_id series players", answer["body"])
    if "players" in race:
        race["players"] = [only("id status cleared rank points", each) for each in race["players"]]
    return None, path, answer


def player_questions(old):
    own = "stats export tokens races?limit=200 games?download=csv events?limit=200 invitations"
    own += " friends blocks clubs dailies games?kind=race races?status=lobby races?status=running"
    for label, (_, player_id) in old.notes["players"].items():
        yield from ((label, path) for path in ("/me", *(f"/me/{each}" for each in own.split())))
        yield from ((viewer, f"/players/{player_id}") for viewer in (None, "ann"))
        for game in old.ask(label, "/me/games?limit=200")["body"].get("items", [])[:25]:
            yield from ((label, f"/games/{game['id']}"), (None, f"/games/{game['id']}/replay"))
    for club_id, viewer in product(old.notes["clubs"].values(), ("ann", "cy", "eve")):
        yield from ((viewer, f"/clubs/{club_id}{at}") for at in ("", "/members", "/bars", "/races"))
        yield viewer, f"/leaderboards/3?board=points&period=week&club={club_id}"
    # A client may hold a cursor across an upgrade.
    for path in ("/me/games?limit=2", "/me/races?limit=2", "/leaderboards/3?limit=1"):
        yield "ann", f"{path}&cursor={old.ask('ann', path)['body']['next']}"


def race_questions(old, races):
    labels = {player_id: label for label, (_, player_id) in old.notes["players"].items()}
    yield None, "/races"
    for race in races:
        path, series = f"/races/{race['code']}", f"/series/{race['code']}"
        yield from product([None], (series, f"{series}?download=csv", f"{path}?download=csv"))
        involved = [race["host_id"], *(racer["id"] for racer in race["players"])]
        viewers = [None, "eve", *(labels[each] for each in involved if each in labels)]
        yield from product(viewers, (path, f"{path}/tables"))
        for racer in race["players"]:
            if racer["game_id"] and racer["id"] not in labels:
                yield None, f"/games/{racer['game_id']}/replay"


def board_questions(old):
    def board(passes="3", **query):
        return "ann", f"/leaderboards/{passes}?{urlencode(query)}"

    for name in ("fastest", "fewest_moves", "wins", "streak", "rating"):
        yield from (board(passes, board=name, players="all") for passes in MODES)
        yield from (board(board=name, players=who) for who in ("people", "bots", "friends"))
    for name, period in product(("fastest", "fewest_moves", "wins"), ("day", "week", "month")):
        yield board(board=name, period=period)
    for day in old.notes["days"]:
        yield from (board(board="daily", date=day, players="all"), ("ann", f"/daily/3?date={day}"))
    for game in old.ask("ann", "/me/games?status=won")["body"]["items"]:
        if game["seed"]:
            yield board(game["passes"], board="deal", seed=game["seed"], players="all")


if __name__ == "__main__":
    (record_here if "--here" in sys.argv else record_in_its_tree)(list(COMMITS)[-1])
