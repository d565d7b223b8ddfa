import os
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

from extractor.cli.main import COMMANDS

posix = pytest.mark.skipif(os.name == "nt", reason="needs signals and terminals")
PROGRAM = [sys.executable, "-P", "-m", "extractor"]
SHOP = {
    "plugins/a/café.py": '''
        class Thé(KeyError, IndexError):
            """Très chaud."""
            kinds = {"b", "a", "c"}
    ''',
    "plugins/b/m.py": """
        from café import *
        class One(Thé): pass
        class Two(Thé, what()):
            def make(self) -> One: raise Thé
    """,
    "plugins/b/bad.py": "class (:",
}


def started(*arguments, prelude="", **keywords):
    script = f"{prelude}\nfrom extractor.cli.main import main\nmain()"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-P", "-c", script, *arguments], **pipes | keywords)


def finished(*arguments, **keywords):
    with started(*arguments, **keywords) as process:
        out, err = process.communicate()
    return process.returncode, out, err


def test_version(run):
    assert run("--version").out == f"system-model {version('system-model')}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_names_each_command_and_each_has_its_own(run, name):
    assert f"\n  {name} " in run("--help").out
    assert run(name, "-h").out.startswith(f"Usage: cli {name} ")


@pytest.mark.parametrize("name", [n for n in COMMANDS if n not in ("evaluations", "serve")])
def test_each_command_that_reads_source_has_the_options_for_it(run, name):
    assert {"--jobs", "--cache-dir", "--no-cache"} <= set(run(name, "--help").out.split())


def test_a_mistyped_command_gets_a_suggestion(run):
    result = run("covrage")
    assert result.code == 2
    assert "Did you mean `coverage`?" in result.err


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    prelude = "import os, sys; os._exit = lambda _: sys.exit(print(*sys.modules, file=sys.stderr))"
    modules = set(finished(option, prelude=prelude)[2].decode().split())
    heavy = {"libcst", "networkx", "jinja2", "yaml", "sqlalchemy", "fastapi", "extractor.commands"}
    assert "click" in modules
    assert not modules & heavy


@pytest.mark.parametrize("command", ["extract", "coverage"])
def test_the_host_does_not_matter(tree, command):
    root = tree(SHOP)
    hosts = [
        (root, ".", {"PYTHONHASHSEED": "1", "LC_ALL": "C.UTF-8"}),
        (root / "plugins/b", "../..", {"PYTHONHASHSEED": "2", "PYTHONIOENCODING": "cp1252"}),
        ("/", root, {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}),
    ]
    first, *others = [
        finished(command, path, "--no-cache", cwd=cwd, env=os.environ | env)
        for cwd, path, env in hosts
    ]
    assert "café.Thé".encode() in first[1]
    assert others == [first, first]


@posix
@pytest.mark.parametrize("command", ["extract", "coverage"])
def test_a_closed_pipe_ends_quietly(tree, command):
    reading, writing = os.pipe()
    os.close(reading)
    code, _, err = finished(command, tree({"a.py": "class A: pass"}), stdout=writing)
    os.close(writing)
    assert (code, err) == (141, b"")


@posix
def test_closed_streams_do_no_harm(tree):
    command = [*PROGRAM, "coverage", tree(SHOP), "--no-cache", "--jobs", "2"]
    assert subprocess.run(["sh", "-c", '"$@" >&- 2>&-', "sh", *command]).returncode == 0
    shown = subprocess.run(["sh", "-c", '"$@" <&- 2>&-', "sh", *command], capture_output=True)
    assert shown.stdout == subprocess.run(command, capture_output=True).stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error(tree):
    with open("/dev/full", "wb") as full:
        code, _, err = finished("extract", tree({"a.py": ""}), stdout=full)
    assert (code, err) == (2, b"error: output: No space left on device. Mend that and run again.\n")


BUSY_HERE = """
import libcst
from extractor.languages.python import Python
def read(self, data):
    print(flush=True)
    while True: libcst.parse_module("x = 1")
Python.read = read
"""
BUSY_IN_WORKERS = """
from extractor.analysis import ledgers, rounds, workers
{}
workers._SERVE = "import time; time.sleep(90)"
ask = workers._Worker.ask
workers._Worker.ask = lambda self, *rest: print(flush=True) or ask(self, *rest)
"""
BUSY = {
    "here": BUSY_HERE,
    "parsing": BUSY_IN_WORKERS.format("ledgers._BYTES_PER_WORKER = 1"),
    "resolving": BUSY_IN_WORKERS.format("rounds._FILES_PER_WORKER = 1"),
}


@posix
@pytest.mark.parametrize("prelude", BUSY.values(), ids=BUSY)
@pytest.mark.parametrize("to_all", [False, True], ids=["alone", "with its workers"])
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_no_worker_and_no_traceback(tree, prelude, to_all, number, code):
    prelude += "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = ("extract", tree(SHOP), "--no-cache", "-j2")
    with started(*command, prelude=prelude, start_new_session=True) as process:
        process.stdout.readline()
        (os.killpg if to_all else os.kill)(process.pid, number)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out.strip(), err) == (code, b"", b"")
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


def test_a_fault_of_our_own_is_not_taken_for_findings(tree):
    prelude = "from extractor.languages.python import Python; Python.combine = lambda *_: 1 / 0"
    code, _, err = finished("extract", tree(SHOP), prelude=prelude)
    assert code == 2
    assert err.startswith(b"error: a fault in system-model at <string>:1: ZeroDivisionError")


def on_a_terminal(*arguments, **env):
    screen, terminal = os.openpty()
    prelude = "from extractor.analysis import ledgers; ledgers._BYTES_PER_WORKER = 1"
    host = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | env
    finished(*arguments, "--no-cache", "-j1", prelude=prelude, stderr=terminal, env=host)
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as file:
        while chunk := file.read(4096):
            shown += chunk
    return shown


@posix
def test_progress_and_colour_are_for_terminals(tree):
    root = tree(SHOP)
    shown = on_a_terminal("coverage", root)
    assert b"] 2/3" in shown
    assert b"\x1b[33mwarning" in shown
    plain = on_a_terminal("coverage", root, NO_COLOR="1")
    assert b"warning" in plain
    assert b"\x1b" not in plain
    prelude = "from extractor.analysis import ledgers; ledgers._BYTES_PER_WORKER = 1"
    assert finished("coverage", root, "--no-cache", prelude=prelude)[2].startswith(b"warning: ")
