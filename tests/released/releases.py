"""The record of a release: a backup that it made, and what its API answered on that backup."""

import csv
import json
import lzma
import subprocess
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from tests.support.guest import Guest
from tests.support.serve import COMMAND
from tests.support.stage import SetClock, staged
from tests.support.stores import empty_database

COMMITS = {
    "1.0": "173ba80b5a8002e07987ae553ab05b37a270694f",
    "1.1": "a8c82b96c2826bc317de7c9e06da04b96fe27970",
}
LAST_COMMIT = list(COMMITS.values())[-1]
RECORDS = Path(__file__).with_name("records")
PUBLIC_URL = "https://pyramid.example"

NOT_STORED = {"server_time", "connected", "online"}
MAY_BE_REWORDED = {"detail", "next"}  # `next` is an opaque cursor.
RATED_AGAIN = {"rating", "rating_change"}
"""Upgrading works these out again, and with them the rating boards."""


def operate(database_url, *arguments):
    subprocess.check_call([*COMMAND, *arguments, "--database-url", database_url])


def read_notes(version):
    return json.loads(lzma.decompress((RECORDS / f"{version}.json.xz").read_bytes()))


@contextmanager
def restored(version, notes=None):
    """The release's backup, restored and served at the moment when it was taken."""
    notes = notes or read_notes(version)
    clock = SetClock(datetime.fromisoformat(notes["now"]))
    with empty_database() as url:
        operate(url, "restore", RECORDS / f"{version}.backup")
        with staged(clock, database_url=url, public_url=PUBLIC_URL) as stage:
            yield Restored(stage, notes)


class Restored:
    """Finds players, games and races by the labels that `story.py` gave them."""

    def __init__(self, stage, notes):
        self.stage, self.notes = stage, notes

    def player(self, label):
        return Guest(self.stage, self.stage.workers[0], *self.notes["players"][label])

    def players(self, labels):
        return [self.player(label) for label in labels.split()]

    def race(self, label):
        return self.stage.nobody.race({"code": self.notes["races"][label]})

    def game(self, label):
        game = self.notes["open_games"][label]
        return self.player(game["player"]).game(game)

    def win(self, label):
        noted = self.notes["open_games"][label]
        game = self.player(noted["player"]).play(self.game(label), noted["moves_to_win"])
        assert game["status"] == "won"
        return game

    def ask(self, viewer, path):
        response = (self.player(viewer) if viewer else self.stage.nobody).request("GET", path)
        if "csv" in response.headers["content-type"]:
            return {"status": response.status_code, "rows": response.text.splitlines()}
        body = response.json()
        if response.is_error:
            del body["title"]
        return {"status": response.status_code, "body": body}

    def changed_answers(self, answers, but_for=()):
        """Names a race by its label, so that a difference can be looked up in `story.py`.

        `but_for` are the labels of races to leave out, with their games.
        """
        left_out = {self.notes["races"][label] for label in but_for}
        games = self.stage.sql("SELECT id FROM games WHERE race_code = ANY($1)", left_out)
        left_out |= {game_id for (game_id,) in games}
        report = "\n".join(
            difference
            for viewer, path, answer in answers
            if not any(each in path for each in [*left_out, "board=rating"])
            for difference in differences(
                f"{path} as {viewer}",
                comparable(without(left_out, answer)),
                comparable(without(left_out, self.ask(viewer, path))),
            )
        )
        for label, code in self.notes["races"].items():
            report = report.replace(code, f"<{label}>")
        return report.splitlines()


def without(keys, answer):
    """Drops the items of lists that have one of these codes or ids, and such rows of a CSV."""
    if isinstance(answer, dict):
        return {name: without(keys, value) for name, value in answer.items()}
    if not isinstance(answer, list):
        return answer

    def is_dropped(item):
        if isinstance(item, dict):
            return item.get("code") in keys or item.get("id") in keys
        return isinstance(item, str) and any(key in item for key in keys)

    return [without(keys, item) for item in answer if not is_dropped(item)]


def comparable(answer):
    """Reads a CSV by its columns' names. Of a rating, keeps only whether there is one."""
    if isinstance(answer, list):
        return [comparable(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    if "rows" in answer:
        answer = answer | {"rows": list(csv.DictReader(answer["rows"]))}
    if "entries" in answer:  # Of a profile.
        kept = [each for each in answer["entries"] if each["board"] not in ("rating", "skill")]
        answer = answer | {"entries": kept}
    return {
        name: value not in (None, "") if name in RATED_AGAIN else comparable(value)
        for name, value in answer.items()
    }


def differences(where, old, new):
    """Describes each way in which a new answer departs from an old one. It may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{where}.{name}: is gone"
            elif name in MAY_BE_REWORDED:
                yield from differences(f"{where}.{name}", bool(value), bool(new[name]))
            elif name not in NOT_STORED:
                yield from differences(f"{where}.{name}", value, new[name])
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(f"{where}[{index}]", *pair)
    elif (type(old), old) != (type(new), new):
        yield f"{where}: was {old!r} and is {new!r}"
