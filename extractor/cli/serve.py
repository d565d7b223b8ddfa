import gc
from pathlib import Path

import click

from extractor.cli.options import path_argument
from extractor.render.terminal import one_line


@click.command("serve", short_help="Serve recorded evaluations over HTTP, read-only.")
@path_argument
@click.option(
    "--store",
    metavar="URL",
    help="The database.  "
    "[default: $SYSTEM_MODEL_STORE, else `store` in the config, else a file in the workspace]",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    show_default=True,
    help="Listen here. Any address but loopback needs a token in $SYSTEM_MODEL_TOKEN.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    show_default=True,
    help="0 picks a free port.",
)
def command(path: Path, store: str | None, host: str, port: int) -> None:
    """Serve what `check --record` stored in the store of PATH. Needs the `store` extra.

    \b
      GET /evaluations        the filters and JSON of `evaluations list`
      GET /evaluations/ID     the JSON of `evaluations show`
      GET /openapi.json       the description of both

    With $SYSTEM_MODEL_TOKEN set, each request needs `Authorization: Bearer TOKEN`.

    \b
    Example:
      system-model serve &
      curl 'http://127.0.0.1:8000/evaluations?status=non_compliant'
    """
    from extractor.commands.evaluations import serve

    gc.enable()  # Unlike the other commands, this one lives long.
    serve(path, store, host, port, log=lambda line: click.echo(one_line(line), err=True))
