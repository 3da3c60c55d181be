"""Work that no move waits on leaves turns of the event loop free for moves."""

import asyncio
from itertools import count

import pytest

from pyramid_solitaire.infra import pace


def turns_taken(monkeypatch, turn_s, callers, cancelled=(), first=()):
    """By caller, in the order in which they went on: the turn in which each did."""
    now, turns = [0.0], {}
    monkeypatch.setattr(pace, "monotonic", lambda: now[0])

    async def run():
        gate, turn = pace.Pace(), 0

        async def call(number):
            await gate.keep(first=number in first)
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


def test_the_first_goes_on_at_once_and_the_rest_in_order_with_free_turns_between(monkeypatch):
    turns = turns_taken(monkeypatch, 0.001, 5, cancelled=[2])
    assert list(turns) == [0, 1, 3, 4]
    assert turns[0] == 0
    assert min(turns[3] - turns[1], turns[4] - turns[3]) > 1


def test_a_push_passes_those_who_wait(monkeypatch):
    assert list(turns_taken(monkeypatch, 0.001, 4, first=[3])) == [0, 3, 1, 2]


@pytest.mark.parametrize("turn_s", [0.0001, 0.0013, 0.002, 0.005, 0.018, 0.1])
def test_however_long_moves_make_the_turns_over_150_go_on_in_a_second(monkeypatch, turn_s):
    turns = turns_taken(monkeypatch, turn_s, 600)
    assert len(turns) / (max(turns.values()) * turn_s) > 150
