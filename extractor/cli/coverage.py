import math
from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import complain, say, say_data, warn
from extractor.cli.options import (
    FiniteRange,
    format_option,
    path_argument,
    reads_source,
    warn_of_unreadable,
)

SECONDS_PER_MODULE = 30


@click.command("coverage", short_help="List every class, every gap and the totals.")
@path_argument
@click.option(
    "--fail-under",
    type=FiniteRange(0, 100),
    metavar="PERCENT",
    help="Exit 1 if a unit's coverage is lower.",
)
@click.option("--skip-covered", is_flag=True, help="Leave out the cards of fully modelled files.")
@click.option(
    "--verify",
    is_flag=True,
    help="RUNS THE CODE: import it in a subprocess, and exit 1 where the model differs.",
)
@click.option(
    "--python",
    metavar="EXECUTABLE",
    help="The interpreter for --verify.  [default: that of the active environment, or of .venv]",
)
@click.option(
    "--timeout",
    type=FiniteRange(min=0, min_open=True),
    metavar="SECONDS",
    help=f"The time limit of --verify, for each module.  [default: {SECONDS_PER_MODULE}]",
)
@format_option("text", "json", "markdown")
@reads_source
def command(
    path: Path,
    fail_under: float | None,
    skip_covered: bool,
    verify: bool,
    python: str | None,
    timeout: float | None,
    output_format: str,
    reading: ReadOptions,
) -> None:
    """List each class below PATH by qualified name, then what could not be known, then totals.

    Coverage is the share of files that are fully modelled, among those that declare a class or
    could not be read.

    \b
    Examples:
      system-model coverage plugins/shop | grep -c shop.close.Failed
      system-model coverage --skip-covered --fail-under 95
      system-model coverage --verify --python .venv/bin/python
    """
    if math.isnan(fail_under or 0) or math.isnan(timeout or 0):
        raise click.UsageError("--fail-under and --timeout take a number.")
    if not verify and (python or timeout):
        raise click.UsageError("--python and --timeout are for --verify. Add it, or drop them.")

    from extractor.commands.coverage import coverage_report, run_the_code, shortfalls
    from extractor.commands.modelling import analyse
    from extractor.render.coverage import as_json, as_markdown, as_text

    analysis = analyse(path, reading)
    warn_of_unreadable(analysis.selected)
    verification = None
    if verify:
        seconds = timeout or SECONDS_PER_MODULE
        verification = run_the_code(analysis, reading, python, seconds, _announce)
        if not verification.checked:
            warn("no card was verified: see what was not imported, and --python")
    report = coverage_report(analysis, skip_covered, verification)
    if output_format == "json":
        say_data(as_json(report))
    else:
        say(as_text(report) if output_format == "text" else as_markdown(report))
    if failures := shortfalls(analysis, report, fail_under):
        complain("\n".join(failures))
        raise SystemExit(1)


def _announce(interpreter: str) -> None:
    warn(f"--verify runs the code: importing it with {interpreter}")
