"""Run the probe, and run it again without each file that hangs or kills it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from extractor.model.errors import SystemModelError

OLDEST_MINOR = 8
_PROBE = Path(__file__).with_name("probe.py")
_SECONDS_TO_START = 30
_WHO_ARE_YOU = "import sys; print('%d %d %d ' % sys.version_info[:3] + sys.platform)"


@dataclass(frozen=True, slots=True)
class Interpreter:
    executable: str
    version: str
    platform: str


class Class(msgspec.Struct):
    """A class that the interpreter built. Classes are known by their place in the list."""

    module: str
    name: str
    mro: list[int]
    names: dict[str, int]


class Module(msgspec.Struct):
    path: str
    name: str
    names: dict[str, int]


class Findings(msgspec.Struct):
    modules: list[Module] = []
    classes: list[Class] = []
    outside: dict[str, int] = {}
    failures: dict[str, str] = {}
    """Why each of these files could not be imported."""


def find_interpreter(chosen: str | None, root: Path) -> Interpreter:
    """By default that of the active environment, of the workspace's `.venv`, or our own."""
    environments = filter(None, [os.environ.get("VIRTUAL_ENV"), root / ".venv"])
    program = "Scripts/python.exe" if os.name == "nt" else "bin/python"
    usual = [str(Path(environment, program)) for environment in environments]
    name = chosen or next(filter(shutil.which, usual), sys.executable)
    remedy = f"Give --python the path of Python 3.{OLDEST_MINOR} or newer."
    if not (found := shutil.which(name)):
        raise SystemModelError(f"{name}: no such program. {remedy}")
    executable = os.path.abspath(found)  # Its links must stay: they make it an environment's.
    with suppress(OSError, ValueError, subprocess.TimeoutExpired):
        answer = subprocess.run(
            [executable, "-B", "-c", _WHO_ARE_YOU],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS_TO_START,
        )
        major, minor, patch, platform = answer.stdout.decode().split()[-4:]
        if int(major) == 3 and int(minor) >= OLDEST_MINOR:
            return Interpreter(executable, f"3.{minor}.{int(patch)}", platform)
    raise SystemModelError(f"{name}: not a Python that --verify can use. {remedy}")


def probe(interpreter: Interpreter, request: Mapping[str, Any], seconds: float) -> Findings:
    broken: dict[str, str] = {}
    while True:
        events, cause = _run_once(interpreter, {**request, "broken": broken}, seconds)
        if events and events[-1]["event"] == "found":
            failures = {e["path"]: e["reason"] for e in events if e["event"] == "failed"}
            return msgspec.convert(events[-1] | {"failures": failures}, Findings)
        if (culprit := _culprit(events)) is None:
            reason = f"the interpreter {cause}, outside any file of the tree"
            return Findings(failures={path: reason for _, path in request["modules"]})
        broken[culprit] = f"it {cause}"


def _culprit(events: list[dict[str, Any]]) -> str | None:
    """The innermost file that was running at the end, or else the last one that ran."""
    entered = [event["path"] for event in events if event["event"] == "entered"]
    left = {event["path"] for event in events if event["event"] == "left"}
    return next(reversed([path for path in entered if path not in left] or entered), None)


def _run_once(
    interpreter: Interpreter, request: Mapping[str, Any], seconds: float
) -> tuple[list[dict[str, Any]], str]:
    """The journal, and how the run ended."""
    with TemporaryDirectory(prefix="system-model-", ignore_cleanup_errors=True) as scratch:
        journal, order, folder = (Path(scratch, n) for n in ("journal", "request.json", "work"))
        folder.mkdir()
        journal.touch()
        order.write_text(json.dumps({**request, "journal": str(journal)}), encoding="ascii")
        with _started([interpreter.executable, "-B", str(_PROBE), str(order)], folder) as process:
            status = _wait_while_it_grows(process, journal, seconds)
        lines = journal.read_bytes().split(b"\n")[:-1]
    cause = "ended the process" if status is not None else f"ran for over {seconds:g} s"
    return [json.loads(line) for line in lines], cause


@contextmanager
def _started(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """A process that ends with the block, together with those that it started."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}
    if entries := environment.get("PYTHONPATH"):
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, entries.split(os.pathsep)))
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()


def _wait_while_it_grows(
    process: subprocess.Popen[bytes], journal: Path, seconds: float
) -> int | None:
    """The exit status; None once the journal has stood still for `seconds`."""
    size, deadline = 0, time.monotonic() + max(seconds, _SECONDS_TO_START)
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(0.05)
        if size != (size := journal.stat().st_size):
            deadline = time.monotonic() + seconds
    return None
