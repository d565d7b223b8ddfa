"""What the commands that read source share."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import show_progress, warn
from extractor.render.terminal import one_line

if TYPE_CHECKING:
    from extractor.model.tree import Model

if TYPE_CHECKING:
    from extractor.project.layout import Workspace

path_argument = click.argument("path", default=".", type=click.Path(path_type=Path))

staged_option = click.option(
    "--staged",
    is_flag=True,
    help="For commit hooks: read what is in git's index, and fail while a page is not staged.",
)


def workspace_of(path: Path, reading: ReadOptions, *, staged: bool) -> Workspace:
    """A copy of what is staged lasts as long as the command."""
    from extractor.commands.modelling import selected_workspace
    from extractor.project.copies import open_staged

    workspace = selected_workspace(path, reading)
    return (
        click.get_current_context().with_resource(open_staged(workspace)) if staged else workspace
    )


class FiniteRange(click.FloatRange):
    """`nan` is within every range, as far as comparisons can tell."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


def format_option(*formats: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """`--format`, passed as `output_format`. The first one is the default."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(formats),
        default=formats[0],
        show_default=True,
        help="How to print the result.",
    )


def reads_source(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options for reading, and pass them as `reading`. Put it last above the function."""

    @click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="Parse with N processes.  [default: the CPUs available]",
    )
    @click.option(
        "--cache-dir",
        type=click.Path(path_type=Path),
        envvar="SYSTEM_MODEL_CACHE_DIR",
        help="Keep parsed files here.  [default: the user's cache folder]",
    )
    @click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    @functools.wraps(command)
    def with_reading(jobs: int | None, cache_dir: Path | None, no_cache: bool, **rest: Any) -> None:
        command(reading=ReadOptions(jobs, not no_cache, cache_dir, show_progress), **rest)

    return with_reading


def warn_of_unreadable(model: Model) -> None:
    for gap in model.gaps:
        if gap.kind == "unreadable":
            warn(one_line(f"{gap.path}:{gap.line}: {gap.reason}"))
