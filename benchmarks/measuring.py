"""What one run of a command costs."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

SYSTEM_MODEL = [sys.executable, "-m", "extractor"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Seconds, those of its workers too."""
    megabytes: float
    """The peak of its largest process."""


def measure(command: Sequence[str | Path], statuses: Sequence[int] = (0,)) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"exit {process.returncode}: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


def compile_bytecode() -> None:
    """An installed wheel has it, and a checkout may not."""
    compileall.compile_dir(Path(__file__).parents[1] / "extractor", quiet=1)


def commit_all(folder: Path) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for words in (["init"], ["add", "--all"], [*identity, "commit", "--message", "Start"]):
        measure(["git", "-C", folder, *words])
