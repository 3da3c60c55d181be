"""Tells a frozen worker from one that the machine has not let run.

docs/hosting.md promises that time in which the machine is suspended does not count as frozen, and
that time spent waiting for a core or a disk counts a tenth.
"""

import psutil

CHECK_INTERVAL_S = 0.2

_START_UP_S = 30
"""Extra time for a new worker, which sends no heartbeat until its imports are done."""
_WAITING_FOR_CORE_OR_DISK = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# Not zero, because macOS reports a sleeping process as "running" too.
_WAITING_WEIGHT = 0.1


class FreezeDetector:
    """Adds up the time in which a worker could have sent a heartbeat, and did not.

    Time is counted in checks and not by a clock, so it stands still while `serve` is suspended.
    """

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._cpu_s = 0.0
        self.frozen_s: float = -_START_UP_S

    def check(self, *, heartbeat: bool) -> None:
        """Call every `CHECK_INTERVAL_S`, with whether a heartbeat came since the last call."""
        try:
            cpu_s, status = sum(self._process.cpu_times()[:2]), self._process.status()
        except psutil.NoSuchProcess:
            return
        used_s, self._cpu_s = cpu_s - self._cpu_s, cpu_s
        if heartbeat:
            self.frozen_s = 0
        elif status in _WAITING_FOR_CORE_OR_DISK:
            self.frozen_s += min(max(used_s, CHECK_INTERVAL_S * _WAITING_WEIGHT), CHECK_INTERVAL_S)
        else:
            self.frozen_s += CHECK_INTERVAL_S
