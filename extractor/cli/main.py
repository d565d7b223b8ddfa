"""The entry point: the list of commands, and how a run ends."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from extractor.cli.console import complain
from extractor.model.errors import SystemModelError, did_you_mean

# Each is a module of this package with a `command`, in the order that `--help` shows.
COMMANDS = (
    "init",
    "coverage",
    "generate",
    "check",
    "pin",
    "extract",
    "show",
    "unused",
    "diff",
    "upgrade",
    "html",
    "evaluations",
    "serve",
)
INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if not ctx.resilient_parsing and (hint := did_you_mean(cmd_name, COMMANDS)):
                ctx.fail(f"No such command {cmd_name!r}.{hint}")
            return None
        command: click.Command = import_module(f"extractor.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except SystemModelError as error:
            complain(f"error: {error}")
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(PIPE_CLOSED)
        except OSError as error:
            _discard_output()
            place = error.filename or "output"
            complain(f"error: {place}: {error.strerror or error}. Mend that and run again.")
            ctx.exit(2)


def _discard_output() -> None:
    """Python flushes stdout once more as it exits, which would fail again, aloud."""
    if sys.__stdout__ and sys.__stdout__ is sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="system-model", message="system-model %(version)s")
def cli() -> None:
    """Model the classes of a source tree without running it, and keep its design docs true.

    \b
    Start here (no config is needed; PATH defaults to the current folder):
      system-model coverage     see every class, and what could not be known
      system-model generate     write design/generated/, then commit it
      system-model init         write a config with the rules that the code keeps
      system-model check        in CI: fail when the pages or the rules no longer hold

    Exit status: 0 clean, 1 findings, 2 could not do the job.
    """


def main() -> NoReturn:
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # Closed by the shell.
            setattr(sys, name, io.TextIOWrapper(io.BytesIO(), encoding="utf-8"))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A run builds millions of objects that live to its end: looking for cycles among them is waste.
    gc.disable()
    # Unlike the default, this leaves each `with`: workers end, and temporary folders go.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        cli.main(prog_name="system-model")
    except SystemExit as ending:
        _leave(ending.code if isinstance(ending.code, int) else 0)
    except Exception as error:  # Python would exit 1, which means findings.
        import traceback

        if isinstance(error.__context__, KeyboardInterrupt | SystemExit):  # It tripped a lock.
            _leave(INTERRUPTED if isinstance(error.__context__, KeyboardInterrupt) else TERMINATED)
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
        complain(f"error: a fault in system-model at {place}: {error!r}. Please report it.")
        _leave(2)


def _leave(status: int) -> NoReturn:
    """A tidy exit would free millions of objects, or abort if a thread is in the parser."""
    for stream in (sys.stdout, sys.stderr) if status not in (INTERRUPTED, TERMINATED) else ():
        with suppress(OSError):
            stream.flush()
    os._exit(status)
