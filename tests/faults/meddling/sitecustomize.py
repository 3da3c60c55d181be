"""Meddles with the workers: steps their wall clocks, or has them acknowledge a move too early.

Python runs this file at start-up when its folder is on PYTHONPATH, so the product needs no switch.
"""

import asyncio
import json
import os
import sys
import threading
import time
from datetime import UTC, datetime
from pathlib import Path


def step_wall_clock(file):
    from pyramid_solitaire.infra import clock

    true_time, ahead_s = time.time, 0

    def read():
        nonlocal ahead_s
        clocks = json.loads(file.read_text())
        ahead_s = clocks.get(str(os.getpid()), clocks["all"])

    def keep_reading():
        while True:
            time.sleep(0.1)
            read()

    read()
    threading.Thread(target=keep_reading, daemon=True).start()
    time.time = lambda: true_time() + ahead_s
    clock.system_clock = lambda: datetime.fromtimestamp(time.time(), UTC)


def acknowledge_early():
    from pyramid_solitaire.games.writer import MoveWriter

    write = MoveWriter.write

    def hasty_write(self, game, waiter):
        if game.end_reason:
            return write(self, game, waiter)
        stored = asyncio.Future()
        stored.add_done_callback(asyncio.Future.exception)
        write(self, game, stored)
        self._sessions.remember(game)
        asyncio.get_running_loop().call_soon(waiter.set_result, game)
        return True

    MoveWriter.write = hasty_write


if "pyramid_solitaire.cli.worker" in sys.orig_argv:
    step_wall_clock(Path(os.environ["WALL_CLOCKS"]))
    if os.environ["ACKNOWLEDGE_EARLY"]:
        acknowledge_early()
