"""Work that no move waits on takes one step in a turn of the event loop."""

import asyncio
from itertools import count

from pyramid_solitaire.store import pace


def turns_taken(monkeypatch, turn_s, callers, cancelled=()):
    """By caller, in the order in which they went on: the turn in which each did."""
    now, turns = [0.0], {}
    monkeypatch.setattr(pace, "monotonic", lambda: now[0])

    async def run():
        gate, turn = pace.Pace(), 0

        async def call(number):
            await gate.keep()
            turns[number] = turn

        tasks = [asyncio.create_task(call(number)) for number in range(callers)]
        await asyncio.sleep(0)
        for number in cancelled:
            tasks[number].cancel()
        for turn in count(1):
            now[0] = turn * turn_s
            await asyncio.sleep(0)
            if all(task.done() for task in tasks):
                break

    asyncio.run(run())
    return turns


def test_the_first_goes_on_at_once_and_the_rest_one_a_turn_in_order(monkeypatch):
    turns = turns_taken(monkeypatch, 0.001, 5, cancelled=[2])
    assert list(turns) == [0, 1, 3, 4]
    assert turns[0] == 0
    assert [turns[3] - turns[1], turns[4] - turns[3]] == [1, 1]


def test_long_turns_let_more_through(monkeypatch):
    taken = list(turns_taken(monkeypatch, 0.018, 30).values())
    assert max(map(taken.count, taken)) == 5
