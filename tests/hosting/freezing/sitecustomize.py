"""Lets a test block a worker's event loop with SIGUSR1.

Python runs this file at start-up when its folder is on PYTHONPATH, so the product needs no switch.
"""

import signal
import sys
import time


def spin(*_):
    end = time.monotonic() + 120
    while time.monotonic() < end:
        pass


if "pyramid_solitaire.cli.worker" in sys.orig_argv:
    signal.signal(signal.SIGUSR1, spin)
