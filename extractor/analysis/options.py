"""How a run reads source. None of this changes the result."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct


class ReadOptions(Struct, frozen=True):
    jobs: int | None = None
    cache: bool = True
    cache_dir: Path | None = None
    progress: Callable[[int, int], None] | None = None
    """Called with the number of files parsed so far, and the number to parse."""

    @property
    def processes(self) -> int:
        return self.jobs or available_cpus()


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
