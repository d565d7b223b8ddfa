from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import say_data, say_pieces
from extractor.cli.options import path_argument, reads_source, warn_of_unreadable


@click.command("extract", short_help="Print the model as JSON.")
@path_argument
@click.option("--schema", is_flag=True, help="Print the JSON Schema of the model instead.")
@reads_source
def command(path: Path, schema: bool, reading: ReadOptions) -> None:
    """Print the model of PATH as JSON: its cards, modules, files and gaps.

    \b
    Example:
      system-model extract | jq -r '.cards[] | select(.error) | .name'
    """
    from extractor.commands.modelling import analyse
    from extractor.render.json import model_json, model_schema, to_json

    if schema:
        say_data(to_json(model_schema()))
        return
    model = analyse(path, reading).selected
    warn_of_unreadable(model)
    say_pieces(model_json(model))
