"""Keeps the benchmark of routes complete, and its count of statements honest."""

import json
import time

import click
import pytest

from benchmarks.speed import folders
from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.routes.calls import Call
from benchmarks.speed.routes.scenarios import SCENARIOS, Scenario
from benchmarks.speed.routes.world import open_world
from pyramid_solitaire.cli.main import main
from pyramid_solitaire.wire.socket import FromClient


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folders, "FOLDER", tmp_path_factory.mktemp("bench"))
        with open_world(WORKING_TREE) as opened:
            yield opened


def test_a_calls_statements_are_counted_and_those_of_background_jobs_are_not(world):
    def script(world):
        yield Call("waiting", lambda: time.sleep(1))
        yield Call("asking", lambda: world.rig.sql("SELECT count(*) FROM reports"))

    start = world.meter.read()
    time.sleep(2.5)
    world.meter.learn_idling_since(start)
    list(world.play(Scenario(script), copies=2))
    assert world.statements["asking"]["SELECT count(*) FROM reports"] == 1
    assert not any("heartbeat" in statement for statement in world.statements["waiting"])


def test_every_route_socket_message_and_command_has_a_line(world):
    lines = {line for scenario in SCENARIOS.values() for line in _lines(scenario.script(world))}
    paths = json.loads((folders.ROOT / "docs/openapi.json").read_text())["paths"]
    wanted = {
        *(f"{how.upper()} {path.removeprefix('/api/v1')}" for path in paths for how in paths[path]),
        *(f"socket {message.__struct_config__.tag}" for message in FromClient.__args__),
        *_commands("pyramid-solitaire", main),
    }
    assert wanted - lines == set()


def _lines(script):
    answer = None
    while True:
        try:
            call = script.send(answer)
        except StopIteration:
            return
        answer = call.make()
        yield call.line.partition(",")[0]


def _commands(words, command):
    if not isinstance(command, click.Group):
        yield words
        return
    for name in command.list_commands(None):
        yield from _commands(f"{words} {name}", command.get_command(None, name))
