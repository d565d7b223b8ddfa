"""Start worker processes. This loads little, so that one can start before all else is loaded."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

_SERVE = (
    "import sys; sys.path[:] = sys.argv[1:]; import extractor.analysis.workers as w; w.serve({})"
)

# glibc would hand memory back after each parse, and fetch it again for the next.
_ALLOCATOR = {"MALLOC_ARENA_MAX": "1", "MALLOC_TOP_PAD_": str(16 << 20)}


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


def start_worker(*, is_early: bool = False) -> subprocess.Popen[bytes]:
    # -P keeps the working folder, which may be the analysed tree, off the worker's import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE.format(is_early), *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_ALLOCATOR | os.environ,
    )


def end_worker(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


class EarlyWorker:
    """It starts with the command, and loads the parser while the tree is walked and hashed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with suppress(OSError):
            self._process = start_worker(is_early=True)

    def take(self) -> subprocess.Popen[bytes] | None:
        """Whoever takes it has to end it."""
        process, self._process = self._process, None
        return process

    def dismiss(self) -> None:
        if process := self.take():
            end_worker(process)
