"""Tells a frozen worker from one that has merely had no turn."""

import psutil

CHECK_S = 0.2
START_S = 30
"""Further time for a new worker, whose event loop cannot beat until its imports are done."""

_WAITING_FOR_THE_MACHINE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# macOS calls a sleeping process "running" too, so even such a wait must add up in the end.
_LEAST_SHARE = 0.1


class Watchdog:
    """Adds up the time in which a worker could have sent a beat, and did not.

    It counts its own checks and reads no clock. Whatever suspends the machine, or the container,
    suspends the checks with it.
    """

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._cpu_s = 0.0
        self.silent_s: float = -START_S

    def check(self, *, heard: bool) -> None:
        """To be called every `CHECK_S`."""
        try:
            cpu_s, status = sum(self._process.cpu_times()[:2]), self._process.status()
        except psutil.NoSuchProcess:
            return
        used_s, self._cpu_s = cpu_s - self._cpu_s, cpu_s
        if heard:
            self.silent_s = 0
        elif status in _WAITING_FOR_THE_MACHINE:
            self.silent_s += min(max(used_s, CHECK_S * _LEAST_SHARE), CHECK_S)
        else:
            self.silent_s += CHECK_S
