from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, say_data
from extractor.cli.options import format_option, path_argument, reads_source, warn_of_unreadable


@click.command("unused", short_help="List the classes and functions that nothing reaches.")
@path_argument
@format_option("text", "json")
@reads_source
def command(path: Path, output_format: str, reading: ReadOptions) -> None:
    """List the classes, functions and methods at or below PATH that nothing reaches.

    The list is safe rather than long. Whatever a framework, a decorator, a test, a template or an
    unresolved call may use is left off it. The exit status is 0 whatever it finds.

    \b
    Example:
      system-model unused plugins/shop
    """
    from extractor.commands.modelling import analyse
    from extractor.commands.unused import unused_report
    from extractor.render.json import to_json
    from extractor.render.unused import unused_text

    analysis = analyse(path, reading)
    warn_of_unreadable(analysis.model)
    report = unused_report(analysis)
    if output_format == "json":
        say_data(to_json(report))
    else:
        say(unused_text(report))
