"""Breaks the workers on purpose: they acknowledge a move without waiting for its commit.

Python runs this file at start-up when its folder is on PYTHONPATH, so the product needs no switch.
"""

import asyncio
import sys


def acknowledge_early():
    from pyramid_solitaire.games.writer import MoveWriter

    write = MoveWriter.write

    def hasty_write(self, game):
        if game.end_reason:
            return write(self, game)
        write(self, game).add_done_callback(lambda stored: stored.exception())
        self._sessions.remember(game)
        promised = asyncio.get_running_loop().create_future()
        promised.set_result(game)
        return promised

    MoveWriter.write = hasty_write


if "pyramid_solitaire.cli.worker" in sys.orig_argv:
    acknowledge_early()
