"""From launching `serve` on the filled data, with its stores stopped, until /readyz answers 200."""

from contextlib import closing
from http.client import HTTPConnection
from statistics import median
from time import perf_counter

from benchmarks.speed.fill import filled_data
from benchmarks.speed.report import Figure
from benchmarks.speed.rig import Rig
from tests.support.serve import wait_until


def measure(size):
    times = []
    with Rig(filled_data(size.filled_games), deal_stock=0) as rig:
        for _ in range(size.starts):
            rig.stop()
            began = perf_counter()
            rig.launch()
            wait_until(lambda: _is_ready(rig.port))
            times.append(perf_counter() - began)
    yield Figure(
        f"`serve` on {size.filled_games:,} games, until ready",
        f"{median(times):.2f} s ({min(times):.2f} to {max(times):.2f})",
    )


def _is_ready(port):
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as http:
            http.request("GET", "/readyz")
            return http.getresponse().status == 200
    except ConnectionError:
        return False
