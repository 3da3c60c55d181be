"""The operator's commands, each a new process beside the running service."""

import json
import subprocess

from benchmarks.speed.routes.calls import Call, RefusedError
from tests.support.serve import Serve

PROGRAM = "pyramid-solitaire"
_ON_A_PLAYER = ("show", "hide", "unhide", "ban", "unban", "mark-bot", "unmark-bot")


def moderation(world):
    player, guest = world.player(), world.guest()
    game = player.move(player.do("POST /games"), "draw").make()
    player.resign(game).make()
    race = guest.do("POST /races")
    report = guest.do("POST /reports", player_id=player.id, complaint="Too quick")
    yield command(world, "status")
    yield command(world, "suspects")
    yield command(world, "players find", guest.do("GET /me")["name"])
    for verb in _ON_A_PLAYER:
        yield command(world, f"players {verb}", player.id)
    yield command(world, "players rename", player.id, "Renamed")
    yield command(world, "players unlock", player.id)
    yield command(world, "players limits", player.id, "1")
    yield command(world, "games show", game["id"])
    yield command(world, "games void", game["id"])
    yield command(world, "games unvoid", game["id"])
    yield command(world, "games release", game["id"])
    yield command(world, "races cancel", race["code"])
    club, heir = guest.do("POST /clubs", name="Lunch"), world.guest()
    heir.do("POST /clubs/join", invite=club["invite"])
    yield command(world, "clubs find")
    yield command(world, "clubs rename", club["id"], "Renamed")
    yield command(world, "clubs hand-over", club["id"], heir.id)
    for verb in ("unlock", "suspend", "unsuspend", "show"):
        yield command(world, f"clubs {verb}", club["id"])
    yield command(world, "operators grant", "Bench")
    yield command(world, "operators list")
    yield command(world, "operators revoke", "Bench")
    yield command(world, "reports list")
    action = json.loads((yield command(world, "reports resolve", report["id"], "--json")))
    yield command(world, "actions list")
    yield command(world, "actions undo", str(action["number"]))


def upkeep(world):
    rig = world.rig
    yield command(world, "solve", "pizza-night")
    yield command(world, "migrate").noted("with nothing to do")
    yield Call(f"{PROGRAM} serve, a second replica, until ready", lambda: _replica(rig))
    yield command(world, "leaderboards rebuild")
    backup = rig.data_dir / "backup"
    yield command(world, "backup", backup)
    rig.sql("CREATE DATABASE restored")
    url = rig.stores.postgres.url.replace("/postgres?", "/restored?")
    yield command(world, "restore", backup, "--database-url", url)
    rig.sql("DROP DATABASE restored")


def command(world, words, *arguments):
    def run():
        line = [*world.rig.build.command, *words.split(), *arguments]
        done = subprocess.run(line, env=world.rig.environment, capture_output=True, text=True)
        if done.returncode:
            raise RefusedError(f"{words}: {done.stderr}")
        return done.stdout

    return Call(f"{PROGRAM} {words}", run)


def _replica(rig):
    stores = {"database_url": rig.stores.postgres.url, "redis_url": rig.stores.redis.url}
    with Serve(command=rig.build.command, host="127.0.0.1", deal_stock=0, **stores):
        pass
