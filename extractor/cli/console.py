"""Results go to stdout; warnings and progress go to stderr."""

import os
import sys
from collections.abc import Iterable

import click

from extractor.render.terminal import inert, printable

_BAR_WIDTH = 30


def say(text: str, colour: str | None = None) -> None:
    """Print a result, with control characters spelled out."""
    _write(printable(text), colour, err=False)


def say_data(text: str | bytes) -> None:
    """Print a result that a program reads, such as JSON, as it is."""
    click.echo(text.encode() if isinstance(text, str) else text)


def say_pieces(pieces: Iterable[bytes]) -> None:
    for piece in pieces:
        click.echo(piece, nl=False)
    click.echo(b"")


def tell(text: str) -> None:
    """Say what takes time."""
    _write(printable(text), None, err=True)


def warn(text: str) -> None:
    _write(f"warning: {printable(text)}", "yellow", err=True)


def complain(text: str) -> None:
    _write(printable(text), "red", err=True)


def _write(text: str, colour: str | None, *, err: bool) -> None:
    text = inert(text)
    if colour and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=colour)
    click.echo(text, err=err)


def show_progress(done: int, total: int) -> None:
    """Draw a bar on a terminal, and wipe it at the end."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return
    filled = _BAR_WIDTH * done // total
    bar = f"reading [{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {done}/{total}"
    sys.stderr.write(f"\r{bar}" if done < total else f"\r{' ' * len(bar)}\r")
    sys.stderr.flush()
