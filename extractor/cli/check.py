import os
import shlex
from pathlib import Path

import click

from extractor.analysis.options import ReadOptions
from extractor.cli.console import complain, say_data, warn
from extractor.cli.options import (
    FiniteRange,
    format_option,
    path_argument,
    reads_source,
    staged_option,
    workspace_of,
)
from extractor.render.terminal import one_line, printable


@click.command("check", short_help="Fail if the pages, the notes or the rules no longer hold.")
@path_argument
@click.option(
    "--only",
    multiple=True,
    type=click.Choice(("drift", "coverage", "references", "rules", "wiring")),
    help="Run just this evaluator. Repeat it for several.",
)
@format_option("text", "json", "github", "sarif")
@click.option(
    "--fail-under",
    type=FiniteRange(0, 100),
    metavar="PERCENT",
    help="Fail if a unit's coverage is lower.  [default: `fail-under` in the config]",
)
@click.option(
    "--update-baseline", is_flag=True, help="First accept today's findings of `rules` and `wiring`."
)
@click.option("--record", is_flag=True, help="Keep the verdicts, for `evaluations`.")
@click.option("--store", metavar="URL", help="The database to record in.")
@click.option("--run-id", metavar="ID", help="The CI run to record the verdicts under.")
@staged_option
@reads_source
def command(
    path: Path,
    only: tuple[str, ...],
    output_format: str,
    fail_under: float | None,
    update_baseline: bool,
    record: bool,
    store: str | None,
    run_id: str | None,
    staged: bool,
    reading: ReadOptions,
) -> None:
    """The CI gate for each unit that PATH is in or holds. It changes no page.

    \b
      drift       the generated pages are those that the source gives
      coverage    enough of the source is in the model
      references  names in hand-written design/*.md exist
      rules       the design rules of the config hold
      wiring      imports, calls, overrides and entry points fit what they name;
                  with `wiring = false` in the config it only warns

    Exit status: 0 clean, 1 findings, 2 could not judge.

    \b
    Examples:
      system-model check
      system-model check plugins/shop --only drift --format github
    """
    if not record and (store is not None or run_id is not None):
        raise click.UsageError("--store and --run-id go with --record. Add it, or leave them out.")

    from extractor.commands.check import check
    from extractor.commands.modelling import without_roles
    from extractor.commands.rules import write_baseline
    from extractor.commands.staged import left_out_of_commit
    from extractor.render.check import FORMATS, step_summary

    analysis = without_roles(workspace_of(path, reading, staged=staged), reading)
    if update_baseline:
        click.echo(printable(write_baseline(analysis.with_roles)), err=True)
    mend = shlex.join(["system-model", "generate", *([] if path == Path() else [str(path)])])
    report = check(analysis, reading, only, fail_under, mend)
    say_data(FORMATS[output_format](report))
    if output_format == "github" and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(step_summary(report))
    for warning in report.warnings:
        warn(one_line(warning))
    for error in report.errors:
        complain(f"error: {error}")
    if record:
        from extractor.commands.record import record as record_verdicts

        recorded = record_verdicts(analysis.with_roles, report.verdicts, store, run_id)
        click.echo(printable(recorded), err=True)
    if remedy := left_out_of_commit(analysis.workspace):
        complain(f"error: {one_line(remedy)}")
    raise click.exceptions.Exit(max(report.exit_code, int(bool(remedy))))
