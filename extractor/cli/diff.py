from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import complain, say, say_data, tell
from extractor.cli.options import format_option, path_argument, reads_source


@click.command("diff", short_help="Say what changed in the design, and what that breaks.")
@path_argument
@click.option(
    "--against",
    required=True,
    metavar="REF_OR_FOLDER",
    help="The earlier state: a git branch, tag or commit, or another copy of the source.",
)
@click.option(
    "--users",
    multiple=True,
    metavar="SOURCE",
    help="Also look for broken sites in these plugins: a folder, an environment, a wheel, a"
    " requirement or a file of them. Repeat it for several.",
)
@click.option(
    "--fail-on",
    type=click.Choice(("change", "breaking", "broken", "version")),
    default="change",
    show_default=True,
    help="Exit with 1 for any change, for a breaking one, for one with a broken site, or for a"
    " version that does not move as far as the changes need.",
)
@format_option("text", "json", "markdown", "github", "changelog", "html")
@click.option("--verbose", is_flag=True, help="List every change and site, with whole signatures.")
@reads_source
def command(
    path: Path,
    against: str,
    users: tuple[str, ...],
    fail_on: str,
    output_format: str,
    verbose: bool,
    reading: ReadOptions,
) -> None:
    """Say how the design at PATH differs from an earlier state, and which lines that breaks.

    It compares classes, functions, constants, import paths, entry points and dependencies. Below
    each change are the imports, calls and overrides that no longer fit. The work tree and the
    index are left alone.

    Exit status: 0 nothing changed, 1 something did (see --fail-on), 2 could not compare,
    or a file can no longer be read.

    \b
    Examples:
      system-model diff --against HEAD
      system-model diff --against origin/main --fail-on breaking --format markdown
      system-model diff --against v1.0 --fail-on version --format changelog
      system-model diff --against v1.0 --users ../their-plugin
    """
    from extractor.commands.diff import diff
    from extractor.render import diff as render
    from extractor.render.changelog import difference_changelog
    from extractor.render.diff_text import difference_text

    difference, folder, errors, now = diff(path, against, reading, users, tell)
    if output_format == "json":
        say_data(render.difference_json(difference))
    elif output_format == "github":
        say_data(render.difference_github(difference, folder))
    elif output_format == "markdown":
        say(render.difference_markdown(difference))
    elif output_format == "html":
        from extractor.commands.html import diff_explorer

        say_data(diff_explorer(difference, now, with_links=not users))
    elif output_format == "changelog":
        say(difference_changelog(difference))
    else:
        say(difference_text(difference, verbose=verbose))
    errors += render.unknown_versions(difference) if fail_on == "version" else []
    for error in errors:
        complain(f"error: {error}")
    click.get_current_context().exit(2 if errors else int(difference.fails(fail_on)))
