from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, say_data
from extractor.cli.options import path_argument, reads_source, warn_of_unreadable
from extractor.render.terminal import one_line, plural


@click.command("html", short_help="Write an offline map of the system.")
@path_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, allow_dash=True, readable=False),
    metavar="FILE",
    help="Write this file, or stdout for -.  [default: system-model.html]",
)
@reads_source
def command(path: Path, output: Path | None, reading: ReadOptions) -> None:
    """Write one HTML file that explores the code at PATH, with no server and no network.

    It has a map, search, the gaps, and a page for each class, function, table and handler. Without
    --output, a file that is not an explorer is never overwritten.

    \b
    Example:
      system-model html -o site/classes.html
    """
    from extractor.commands.html import explorer, write_explorer
    from extractor.commands.modelling import analyse

    analysis = analyse(path, reading)
    warn_of_unreadable(analysis.selected)
    if output == Path("-"):
        say_data(explorer(analysis))
        return
    file, classes = write_explorer(analysis, output), plural(len(analysis.selected.cards), "class")
    say(one_line(f"Wrote {file} with {classes}. Open it in a browser."))
