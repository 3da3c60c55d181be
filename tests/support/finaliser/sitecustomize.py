"""With this folder on its path, a program answers SIGUSR1 with a Ctrl-C inside a finaliser."""

import signal
import weakref


def interrupt():
    signal.raise_signal(signal.SIGINT)


signal.signal(signal.SIGUSR1, lambda *_: weakref.finalize(set(), interrupt))
