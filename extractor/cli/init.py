from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say, warn
from extractor.cli.options import reads_source
from extractor.render.terminal import one_line


@click.command("init", short_help="Write a first config, with the rules that the code keeps.")
@click.argument("path", default=".", type=click.Path(path_type=Path, file_okay=False))
@click.option("--print", "only_print", is_flag=True, help="Print the config, and write nothing.")
@reads_source
def command(path: Path, only_print: bool, reading: ReadOptions) -> None:
    """Write system-model.toml at the root of PATH's workspace, and print how to run it in CI.

    It holds the layers and the independent plugins that the code has today, or else the rules of
    an import-linter or tach config. No file is overwritten.

    \b
    Examples:
      system-model init
      system-model init --print
    """
    from extractor.commands.init import plan, write
    from extractor.commands.modelling import analyse
    from extractor.languages import LANGUAGES
    from extractor.render.starter import config_text, snippets

    analysis = analyse(path, reading)
    start = plan(analysis)
    if only_print:
        say(config_text(start.rules).rstrip())
        for note in start.notes:
            warn(one_line(note))
        return
    for line in (*write(analysis, start), *start.notes):
        say(one_line(line))
    languages = {LANGUAGES[file.language] for file in analysis.model.files}
    say("\n" + snippets(sorted(each.extra for each in languages if each.extra)))
