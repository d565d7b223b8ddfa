from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, say_data
from extractor.cli.options import format_option, path_argument, reads_source


@click.command("diff", short_help="Say what changed in the design.")
@path_argument
@click.option(
    "--against",
    required=True,
    metavar="REF_OR_FOLDER",
    help="The earlier state: a git branch, tag or commit, or another copy of the source.",
)
@format_option("text", "json", "markdown")
@reads_source
def command(path: Path, against: str, output_format: str, reading: ReadOptions) -> None:
    """Say how the design at PATH differs from an earlier state, one change a line.

    It reports classes added, removed, moved or renamed; new parents, kinds, flags, fields and
    signatures; dependencies between units; and what follows from them, such as a handler that no
    longer catches an error. The work tree and the index are left alone.

    Exit status: 0 nothing changed, 1 something did, 2 could not compare.

    \b
    Examples:
      system-model diff --against HEAD
      system-model diff --against origin/main --format markdown > comment.md
      system-model diff --against ../release-1.0
    """
    from extractor.commands.diff import diff
    from extractor.render.diff import difference_json, difference_markdown, difference_text

    difference = diff(path, against, reading)
    if output_format == "json":
        say_data(difference_json(difference))
    else:
        say((difference_text if output_format == "text" else difference_markdown)(difference))
    click.get_current_context().exit(1 if difference.changes else 0)
