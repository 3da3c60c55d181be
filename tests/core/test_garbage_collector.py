"""A worker stops for a full collection only when its heap has grown."""

import subprocess
import sys

SCRIPT = """
import gc, weakref
from pyramid_solitaire.cli.garbage_collector import GarbageCollector

class Knot:
    def __init__(self):
        self.itself = self

full = []
gc.callbacks.append(lambda phase, info: info["generation"] == 2 and full.append(phase))
collector, living = GarbageCollector(), [[] for _ in range(50_000)]
collector.collect_if_grown()
full.clear()
for _ in range(10):
    living = [[] for _ in living]
    collector.collect_if_grown()
assert not full

knots = [Knot() for _ in living]
last = weakref.ref(knots[0])
del knots
collector.collect_if_grown()
assert last() is None
"""


def test_replacing_objects_brings_on_no_full_collection_but_old_garbage_does():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
