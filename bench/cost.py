"""What a command costs, for all the benchmarks."""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    finished: bool = True


def measure(command: Sequence[str | Path], limit: float | None = None) -> Cost:
    """Runs a command that must succeed, or be stopped at the limit. Memory is that of its largest process."""
    os.sync()
    with tempfile.NamedTemporaryFile("r") as usage:
        # GNU time stands between us, since a child of this process starts with this process's peak memory.
        timed = ["time", "--format=%M", f"--output={usage.name}", *command]
        start = time.perf_counter()
        process = subprocess.Popen(timed, stdout=subprocess.DEVNULL, start_new_session=True)
        # GNU time outlives SIGINT, and then reports on the command that it ended.
        timer = threading.Timer(limit or 86400, os.killpg, [process.pid, signal.SIGINT])
        timer.start()
        _, status, resources = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        timer.cancel()
        process.returncode = status
        if status != 0 and (limit is None or wall < limit):
            sys.exit(f"failed: {command}")
        kilobytes = int(usage.read().split()[-1])
    return Cost(wall, resources.ru_utime + resources.ru_stime, kilobytes / 1024, status == 0)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )
