from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, say_data, tell
from extractor.cli.options import format_option, path_argument, reads_source


@click.command("upgrade", short_help="Say whom another release of a library would break.")
@path_argument
@click.option(
    "--from",
    "start",
    multiple=True,
    metavar="SOURCE",
    help="The world in which everything works.  [default: the active environment, or .venv]",
)
@click.option(
    "--to",
    multiple=True,
    metavar="SOURCE",
    help="Distributions that replace those of the same name, or are new.",
)
@click.option("--users", multiple=True, metavar="SOURCE", help="More distributions to judge.")
@click.option(
    "--range",
    "versions",
    metavar="REQUIREMENT",
    help="Instead of --to: judge the workspace with the last release of each minor version.",
)
@format_option("text", "json", "markdown", "github", "html")
@click.option("--verbose", is_flag=True, help="List every cause and site.")
@reads_source
def command(
    path: Path,
    start: tuple[str, ...],
    to: tuple[str, ...],
    users: tuple[str, ...],
    versions: str | None,
    output_format: str,
    verbose: bool,
    reading: ReadOptions,
) -> None:
    """Say which plugins, and which lines of the workspace at PATH, another release would break.

    A SOURCE is a virtual environment, a site-packages, a checkout, a wheel, a requirement or a
    requirements file. Repeat an option for several. Requirements are fetched with pip or uv.
    Nothing is installed, built or run.

    Exit status: 0 no user is broken, 1 one is broken or not judged, 2 could not compare.

    \b
    Examples:
      system-model upgrade --to django==5.2
      system-model upgrade --range 'flask>=2.0'
      system-model upgrade --from flask==3.0.3 --to . --users plugins.txt
    """
    from extractor.commands.upgrade import Question, upgrade
    from extractor.render import upgrade as render

    if bool(to) == (versions is not None):
        raise click.UsageError("Give either --to, such as `--to django==5.2`, or --range.")
    question = Question(start, to, users, versions)
    if output_format == "html":
        from extractor.commands.html import upgrade_explorer

        report, page = upgrade_explorer(path, question, reading, tell)
        say_data(page)
        click.get_current_context().exit(int(report.fails))
    report, folder = upgrade(path, question, reading, tell)
    if output_format == "json":
        say_data(render.upgrade_json(report))
    elif output_format == "github":
        say_data(render.upgrade_github(report, folder))
    elif output_format == "markdown":
        say(render.upgrade_markdown(report, verbose=verbose))
    else:
        say(render.upgrade_text(report, verbose=verbose))
    click.get_current_context().exit(int(report.fails))
