import os
from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import complain, say, warn
from extractor.cli.options import path_argument, reads_source, staged_option, workspace_of
from extractor.render.terminal import one_line, plural


@click.command("generate", short_help="Write the design pages of each unit.")
@path_argument
@staged_option
@reads_source
def command(path: Path, staged: bool, reading: ReadOptions) -> None:
    """Write design/generated/ in each unit that PATH is in or holds: an index, and a page for each
    package with its classes, diagrams and cards. Commit the pages; `check` keeps them true.

    Pages that are no longer needed are removed. Files that it did not write are never touched.

    \b
    Examples:
      system-model generate
      system-model generate plugins/shop
    """
    from extractor.commands.generate import generate
    from extractor.commands.modelling import without_roles
    from extractor.commands.staged import left_out_of_commit

    analysis = without_roles(workspace_of(path, reading, staged=staged), reading)
    result = generate(analysis, reading)
    for done in result.written:
        counts = f"{done.unchanged} unchanged, {done.removed} removed"
        folder = _from_here(analysis.workspace.home / done.folder)
        say(f"{one_line(folder)}: {plural(done.changed, 'page')} written, {counts}")
    for warning in result.warnings:
        warn(one_line(warning))
    for error in result.errors:
        complain(f"error: {error}")
    if result.errors:
        raise click.exceptions.Exit(2)
    if remedy := left_out_of_commit(analysis.workspace):
        complain(f"error: {one_line(remedy)}")
        raise click.exceptions.Exit(1)


def _from_here(folder: Path) -> str:
    try:
        return Path(os.path.relpath(folder)).as_posix()
    except (OSError, ValueError):  # The working folder is gone, or on another drive.
        return str(folder)
