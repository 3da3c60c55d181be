"""The clients play alone, race friends and strangers, hold evenings, and read the boards."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from time import monotonic

from tests.faults.history import Broken
from tests.faults.player import visit
from tests.faults.reconnecting_socket import ReconnectingSocket
from tests.faults.rest import Rest
from tests.faults.world import DerailedError

_TYPED_SEEDS = [f"soak-{number}" for number in range(6)]
_SHORTEST_RACE_S = 10
_QUICK_PATIENCE_S = 10
_EVENINGS_OF_A_CLUB = 50


async def keep_doing(activity, world, random):
    while not world.closing:
        try:
            await activity(world, random)
        except* DerailedError as errors:
            for error in errors.exceptions:
                world.history.violate(Broken.ANSWER, repr(error))


async def play_alone(world, random):
    async with visit(world, random) as player:
        passes = _some_passes(random)
        for kind in random.choices(["practice", "ranked", "daily"], [3, 4, 2], k=3):
            if world.closing:
                return
            typed = kind == "practice" and random.random() < 0.7
            seed = random.choice(_TYPED_SEEDS) if typed else None
            game = await player.rest.post("/games", kind=kind, passes=passes, seed=seed)
            game = await player.play(game)
            if not game["end_reason"] and (kind != "practice" or random.random() < 0.9):
                await player.rest.post(f"/games/{game['id']}/resign")
            if kind == "ranked" and game["status"] == "won":
                await _find_on_board(world, player, game)
            await player.look_back(game["id"])


async def race_together(world, random):
    await _race_and_rematch(world, random, "together")


async def race_anytime(world, random):
    await _race_and_rematch(world, random, "anytime")


async def hold_evening(world, random):
    """A party, or an event whose host has no seat. All follow their events throughout."""
    async with AsyncExitStack() as stack:
        host, *guests = everyone = [
            await stack.enter_async_context(visit(world, Random(random.random())))
            for _ in range(random.randint(3, 4))
        ]
        for player in everyone:
            await stack.enter_async_context(_following_events(world, player))
        seated, open_tables = random.random() < 0.5, random.random() < 0.4
        race = await host.rest.post(
            "/races",
            format="party" if seated else "event",
            seated=seated,
            open_tables=open_tables,
            club_id=await _club_of(world, everyone) if random.random() < 0.6 else None,
            rounds=random.choice([None, 2, 3]),
            time_limit_s=random.choice([_SHORTEST_RACE_S, 60, 60]),
        )
        await _each(guest.rest.post(f"/races/{race['code']}/join") for guest in guests)
        race = await host.rest.post(f"/races/{race['code']}/start", ["race_over"]) or race
        while True:
            race = await host.rest.get(f"/races/{race['code']}")
            party = [
                one for one in everyone if one.id in {racer["id"] for racer in race["players"]}
            ]
            if open_tables:
                await host.other_tab.watch(race_code=race["code"], tables=True)
            await _run_race(world, random, race, party)
            if world.closing or race["series"]["round"] >= (race["rounds"] or 2):
                break
            if len(party) > 2 and random.random() < 0.3:
                await host.rest.delete(f"/races/{race['code']}/players/{party.pop().id}")
            race = await _next_round(world, host, party, race)
        if not race["rounds"]:
            await host.rest.post(f"/series/{race['code']}/close")


async def _club_of(world, players):
    """A new one now and then, since a club fills up."""
    if world.club is None or world.club_evenings == _EVENINGS_OF_A_CLUB:
        world.club, world.club_evenings = await players[0].rest.post("/clubs", name="Soak"), 0
    club = world.club
    world.club_evenings += 1
    await _each(player.rest.post("/clubs/join", invite=club["invite"]) for player in players)
    return club["id"]


async def race_strangers(world, random):
    """A quick match with whoever else asks. One who finds nobody gives up."""
    async with visit(world, random) as player:
        race = await player.rest.post("/races/quick", opponents="people")
        path, give_up_at = f"/races/{race['code']}", monotonic() + _QUICK_PATIENCE_S
        while race["me"] and not race["me"]["game_id"]:
            await asyncio.sleep(0.5)
            if monotonic() > give_up_at:
                await player.rest.post(f"{path}/leave", ["race_over", "forbidden"])
            race = await player.rest.get(path)
        if race["me"]:
            await _run_race(world, random, race, [player])
            world.history.counts["quick races played"] += 1


@asynccontextmanager
async def _following_events(world, player):
    async def place():
        return int((await player.rest.get("/me/invitations"))["after"])

    after = await place()
    async with ReconnectingSocket(world, player.rest.token, events_after=after) as feed:
        yield
        await feed.follow_events_to(last := await place())
        heard = [event for event in feed.events if event[0] <= last]
    world.history.feeds.append((player.id, after, last, heard))
    world.history.counts["events heard"] += len(heard)


async def _next_round(world, host, party, race):
    """A fault can make the service forget who is there. With nobody at all, the lobby waits."""
    path = f"/races/{race['code']}"
    async for _ in world.attempts(f"the round after {path}"):
        await _each(player.rest.get(path) for player in party)
        following = await host.rest.post(f"{path}/next")
        world.history.rematches[race["code"]].add(following["code"])
        if following["starts_at"]:
            break
    return following


async def read_boards(world, random):
    """Keeps the ranks in Redis in use, so that every fault finds some there."""
    tokens = list(world.history.tokens.values())
    async with Rest(world, random.choice(tokens) if tokens else None) as rest:
        for _ in range(5):
            board = random.choice(["fastest", "fewest_moves", "wins", "streak", "rating", "daily"])
            query = {"board": board, "limit": 5} | ({"around": "me"} if tokens else {})
            page = await rest.get(f"/leaderboards/{_some_passes(random)}", **query)
            values = [entry["value"] for entry in page["items"]]
            descending = board not in ("fastest", "fewest_moves")
            if not page["my_entry"] and values != sorted(values, reverse=descending):
                world.history.violate(Broken.BOARD, f"a page is out of order: {page}")
            world.history.counts["board pages read"] += 1
            await asyncio.sleep(0.2)


def _some_passes(random):
    """One pass is rare, since finding a winnable deal for it takes many times the solving."""
    return random.choices(["1", "3", "unlimited"], [1, 12, 7])[0]


async def _find_on_board(world, player, win):
    page = await player.rest.get(f"/leaderboards/{win['passes']}", players="all", around="me")
    if not page["my_entry"] or page["my_entry"]["value"] > win["elapsed_ms"]:
        world.history.violate(Broken.BOARD, f"{win['id']} is acknowledged but not on its board")


async def _race_and_rematch(world, random, start):
    async with AsyncExitStack() as stack:
        party = [
            await stack.enter_async_context(visit(world, Random(random.random())))
            for _ in range(random.randint(2, 4))
        ]
        spectator = await stack.enter_async_context(ReconnectingSocket(world))
        race = await party[0].rest.post(
            "/races",
            start=start,
            passes=_some_passes(random),
            seed=random.choice(_TYPED_SEEDS) if random.random() < 0.2 else None,
            time_limit_s=random.choice([_SHORTEST_RACE_S, 60, 60]),
            max_players=random.choice([len(party), 16]),
        )
        await _each(player.rest.post(f"/races/{race['code']}/join") for player in party)
        while True:
            await _run_race(world, random, race, party, spectator)
            if world.closing or random.random() < 0.4:
                return
            rematch = f"/races/{race['code']}/rematch"
            seats = await _each(one.rest.post(rematch, ["race_started"]) for one in party)
            world.history.rematches[race["code"]].update(seat["code"] for seat in seats if seat)
            party = [player for player, seat in zip(party, seats, strict=True) if seat]
            race = next(filter(None, seats))


async def _run_race(world, random, race, party, *spectators):
    path = f"/races/{race['code']}"
    sockets = [*spectators, *(player.socket for player in party)]
    await _each(socket.watch(race_code=race["code"]) for socket in sockets)
    game_ids = await _each(_start(world, player, race) for player in party)
    if race["start"] == "anytime":
        host = next(player for player in party if player.id == race["host_id"])
        await host.rest.post(f"{path}/close")
    racers = list(zip(party, game_ids, strict=True))
    await _each(_compete(world, random, race, *racer) for racer in racers)
    async for _ in world.attempts(f"the finish of {path}"):
        if (race := await party[0].rest.get(path))["status"] == "finished":
            break
    await _each(socket.follow_to(race) for socket in sockets)
    await _each(player.look_back(game_id) for player, game_id in racers)


async def _start(world, player, race):
    """The player's game, once they have started it or someone else has."""
    path = f"/races/{race['code']}"
    async for _ in world.attempts(f"the start of {path}"):
        race = await player.rest.get(path)
        if race["me"]["game_id"]:
            break
        if race["can_start"]:
            await player.rest.post(f"{path}/start", ["race_over", "not_host"])
    return race["me"]["game_id"]


async def _compete(world, random, race, player, game_id):
    await player.other_tab.watch(game_id=game_id)
    async for _ in world.attempts(f"the deal of {game_id}", pause_s=0.5):
        if (game := await player.rest.get(f"/games/{game_id}"))["status"] != "waiting":
            break
    game = await player.play(game)
    if not game["end_reason"] and race["time_limit_s"] == _SHORTEST_RACE_S:
        return  # A deadline has to end this one.
    path, together = f"/races/{race['code']}", race["start"] == "together"
    if not game["end_reason"]:
        leaving = together and race["format"] == "single" and random.random() < 0.5
        await player.rest.post(f"{path}/leave" if leaving else f"/games/{game_id}/resign")
    if together:
        world.history.see_tables(race["code"], (await player.rest.get(f"{path}/tables"))["items"])


async def _each(calls):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(call) for call in calls]
    return [task.result() for task in tasks]
