from pathlib import Path
from typing import Any

import click

from extractor.cli.console import say, say_data
from extractor.cli.options import format_option, path_argument

store_option = click.option(
    "--store",
    metavar="URL",
    help="A database URL, or the URL of a `serve`, whose token is read from $SYSTEM_MODEL_TOKEN.  "
    "[default: $SYSTEM_MODEL_STORE, else `store` in the config, else a file in the workspace]",
)


@click.group("evaluations", short_help="Read what `check --record` stored.")
def command() -> None:
    """Read the verdicts that `check --record` stored. Needs the `store` extra.

    \b
    Example:
      system-model check --record
      system-model evaluations list --status non_compliant
      system-model evaluations show 3
    """


@command.command("list", short_help="List evaluations, newest first.")
@path_argument
@click.option("--evaluator", metavar="NAME", help="drift, coverage, references, rules or wiring.")
@click.option("--status", metavar="STATUS", help="compliant, non_compliant or errored.")
@click.option("--project", metavar="NAME", help="Only this project, in a store that has several.")
@click.option("--unit", metavar="NAME", help="Only this unit.")
@click.option("--snapshot", metavar="HASH", help="Only this snapshot. Its start is enough.")
@click.option("--commit", metavar="HASH", help="Only those seen at this commit, or its start.")
@click.option("--limit", type=int, metavar="N", help="List N, up to 500.  [default: 50]")
@click.option("--offset", type=int, metavar="N", help="Skip the first N.")
@store_option
@format_option("text", "json")
def list_command(path: Path, store: str | None, output_format: str, **filters: Any) -> None:
    """List evaluations, the most recently seen first. PATH only says whose store to read.

    \b
    When did a plugin begin to drift, and what did the rules say of a commit?
      system-model evaluations list --unit shop --evaluator drift
      system-model evaluations list --evaluator rules --commit 4f2a9c1
    """
    from extractor.commands.evaluations import list_evaluations, query_of
    from extractor.render.evaluations import page_text
    from extractor.render.json import to_json

    query = query_of(filters)
    page = list_evaluations(path, store, query)
    if output_format == "json":
        say_data(to_json(page))
    else:
        say(page_text(page, query))


@command.command("show", short_help="Show one evaluation with its findings.")
@click.argument("evaluation_id", metavar="ID", type=int)
@path_argument
@store_option
@format_option("text", "json")
def show_command(evaluation_id: int, path: Path, store: str | None, output_format: str) -> None:
    """Show the evaluation ID, its findings and the runs that gave it.

    \b
    Example:
      system-model evaluations show 3 --format json | jq -r '.findings[].message'
    """
    from extractor.commands.evaluations import find_evaluation
    from extractor.render.evaluations import detail_text
    from extractor.render.json import to_json

    detail = find_evaluation(path, store, evaluation_id)
    if output_format == "json":
        say_data(to_json(detail))
    else:
        say(detail_text(detail))
