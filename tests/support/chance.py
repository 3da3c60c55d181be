"""The seeded source of the ids, codes, tokens and seeds that in-process workers draw."""

import os
from contextvars import ContextVar
from functools import lru_cache
from random import Random

in_background = ContextVar("in_background", default=False)
"""True in a worker's background jobs, and false while it serves a request."""


class _Streams(Random):
    """Background jobs run at any moment, so they must not draw from the requests' sequence.

    Each size of draw has a sequence of its own too, so a search for seeds shifts no game's id.
    """

    def __init__(self, name):
        super().__init__(name)
        self._name, self._streams = name, {}

    def getrandbits(self, bits):
        key = f"{self._name} {in_background.get()} {bits}"
        stream = self._streams.get(key) or self._streams.setdefault(key, Random(key))
        return stream.getrandbits(bits)


_streams_of = lru_cache(1)(_Streams)


def random_for_this_test():
    """Seeded by the test's name, and shared by its workers, so that none repeats another's ids."""
    test, _, _phase = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")
    return _streams_of(test)
