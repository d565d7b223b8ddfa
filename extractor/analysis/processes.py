"""Start and end worker processes, and count the CPUs that they may use."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

_SERVE = (
    "import sys; sys.path[:] = sys.argv[1:]; import extractor.analysis.serving as s;"
    " s.serve(sys.stdin.buffer, sys.stdout.buffer); import os; os._exit(0)"
)


def available_cpus() -> int:
    """The CPUs that this process may run on, within its container's quota."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError, ZeroDivisionError):
            text = " ".join(Path("/sys/fs/cgroup", name).read_text() for name in files)
            quota, period = map(int, text.split())
            if quota > 0:
                cpus = min(cpus, -(-quota // period))
    return cpus


class WorkerProcess(NamedTuple):
    requests: IO[bytes]
    answers: IO[bytes]
    kill: Callable[[], object]
    wait: Callable[[], object]

    def end(self) -> None:
        """It must be idle or killed."""
        with suppress(OSError), self.answers:
            self.requests.close()
        self.wait()


def start_worker() -> WorkerProcess:
    # -P keeps the working folder, which may be the analysed tree, off the worker's import path.
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE, *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    assert process.stdin and process.stdout
    return WorkerProcess(process.stdin, process.stdout, process.kill, process.wait)
