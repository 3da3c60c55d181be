"""A race that is watched with `changes` is, message by message, the race that others see."""

from contextlib import ExitStack
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.races.views.changes import changes_between
from tests.support.guest import running_race


def applied(race, message):
    """As the AsyncAPI document says."""
    players = [dict(racer) for racer in race["players"]]
    for change in message.get("changed", ()):
        players[change["at"]] |= {name: change[name] for name in change.keys() - {"at"}}
    players += message.get("joined", ())
    players = [players[at] for at in message.get("order", range(len(players)))]
    players = [one | {"rank": one["rank"] and place} for place, one in enumerate(players, 1)]
    me = race["me"] and next(one for one in players if one["id"] == race["me"]["id"])
    return race | {"players": players, "me": me, "version": message["version"]}


@st.composite
def fields(draw):
    ids = draw(st.lists(st.sampled_from("abcdef"), unique=True, min_size=1))
    ranked = draw(st.integers(0, len(ids)))
    return [
        replace(
            examples.RUNNING.players[1],
            id=id,
            rank=place if place <= ranked else None,
            moves=draw(st.integers(0, 2)),
            elapsed_ms=draw(st.none() | st.just(5)),
            connected=draw(st.booleans()),
        )
        for place, id in enumerate(ids, 1)
    ]


@given(fields(), fields())
def test_the_changes_between_any_two_fields_lead_from_one_to_the_other(before, after):
    race = {"players": msgspec.to_builtins(before), "me": None}
    message = msgspec.to_builtins(changes_between(before, after)) | {"version": 1}
    assert applied(race, message)["players"] == msgspec.to_builtins(after)


class Follower:
    def __init__(self, guest, socket, race):
        self.guest, self.socket = guest, socket
        self.race = socket.ask("watch", race_code=race["code"], changes=True)["race"]

    def catch_up(self):
        def facts(race):
            players = [one | {"connected": None} for one in race["players"]]
            me = race["me"] and race["me"] | {"connected": None}
            return race | {"server_time": None, "players": players, "me": me}

        wanted = facts(self.guest.race(self.race))
        while facts(self.race) != wanted:
            assert self.race["version"] <= wanted["version"]
            message = self.socket.receive()
            self.race = message.get("race") or applied(self.race, message)


@pytest.mark.parametrize("form", [{"format": "party"}, {"start": "anytime", "seed": "stocked-3-0"}])
def test_a_racer_and_a_spectator_follow_a_whole_race_by_its_changes(stage, form):
    host, *others = stage.guests(4)
    race, random = host.post("/races", 201, **form), Random(1)
    with others[0].socket() as own, stage.nobody.socket() as public:
        followers = Follower(others[0], own, race), Follower(stage.nobody, public, race)

        def follow():
            for follower in followers:
                follower.catch_up()

        for guest in others:
            for action in ("join", "ready"):
                guest.race(race, action)
                follow()
        others.pop().race(race, "leave")
        others[1].patch("/me", name="Renamed")
        stage.wait()
        follow()
        racers = [host, *others]
        for racer in racers:
            racer.race(race, "start")
            follow()
        stage.wait(3)
        games = {racer: racer.race_game(race) for racer in racers}
        for racer in random.choices(racers, k=12):
            games[racer] = racer.move(games[racer], games[racer]["legal_moves"][0])
            follow()
        for racer in racers:
            racer.resign(games[racer])
            follow()
    for socket in (own, public):
        changes = [message for message in socket.received if message["type"] == "race_changes"]
        assert len(changes) > 12
        assert all(any(name in one for one in changes) for name in ("joined", "order", "changed"))
        assert not any(game["id"] in str(changes) for game in games.values())


def test_every_plain_watcher_of_a_large_race_still_ends_on_its_true_state(stage):
    racers = stage.guests(22)
    race = running_race(*racers, max_players=22)
    with ExitStack() as stack:
        sockets = [stack.enter_context(stage.nobody.socket()) for _ in range(45)]
        for socket in sockets:
            socket.ask("watch", race_code=race["code"])
        for racer in racers:
            racer.move(racer.race_game(race), "draw")
        for socket in sockets:
            socket.pushed("race", lambda race: all(one["moves"] for one in race["players"]))
            assert {message["type"] for message in socket.received} == {"welcome", "race"}


def test_changes_are_only_for_a_race(stage, guest):
    code = guest.post("/races", 201, open_tables=True)["code"]
    with guest.socket() as socket:
        for subject in ({"events": True}, {"race_code": code, "tables": True}):
            assert socket.ask("watch", changes=True, **subject)["error"]["field"] == "changes"
