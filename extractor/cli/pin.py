from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, warn
from extractor.cli.options import path_argument, reads_source
from extractor.render.terminal import few, one_line, plural


@click.command("pin", short_help="Record the third-party classes that the code builds on.")
@path_argument
@click.option(
    "--from",
    "environment",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="A virtual environment or a site-packages.  [default: the active one, else .venv]",
)
@reads_source
def command(path: Path, environment: Path | None, reading: ReadOptions) -> None:
    """Write design/outside.json for the workspace of PATH: the ancestors, abstract methods and
    signatures of the installed classes that it inherits from, raises or catches. Nothing is run.

    Commit the file. Every command then knows those classes, with no environment present.

    \b
    Examples:
      system-model pin
      system-model pin --from .venv
    """
    from extractor.commands.pin import pin

    done = pin(path, environment, reading)
    counts = (
        f"{plural(len(done.pins.classes), 'class')} and"
        f" {plural(len(done.pins.distributions), 'distribution')}"
    )
    ending = "Run `system-model generate`, and commit both." if done.has_changed else "No change."
    say(one_line(f"{done.file}: {counts}, from {done.environment}. {ending}"))
    for names, text in (
        (few(done.unread), "kept all earlier entries, since not every file could be read"),
        (done.kept, "kept the earlier entries of what this environment lacks"),
        (done.not_installed, "not pinned, since not installed there"),
        (done.unresolved, "not pinned, since compiled without a stub, made at run time or missing"),
    ):
        if names:
            warn(one_line(f"{text}: {', '.join(names)}"))
