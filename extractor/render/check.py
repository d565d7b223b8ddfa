"""The result of `check`, for people and for CI services."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from textwrap import indent
from urllib.parse import quote

from msgspec import Struct

from extractor.model.verdicts import Evaluator, Finding, Status, Verdict
from extractor.render.github import annotation, from_top
from extractor.render.json import to_json
from extractor.render.markdown import code
from extractor.render.terminal import inert, one_line, plural, printable

_EXIT_CODES: dict[Status, int] = {"compliant": 0, "non_compliant": 1, "errored": 2}
_MAX_DIFFS = 5
# GitHub takes 25,000 results in a SARIF run, and 1 MiB in a step summary.
_MAX_SARIF_RESULTS = 25_000
_MAX_SUMMARY_BYTES = 900_000
_PURPOSES: dict[Evaluator, str] = {
    "drift": "Generated pages match the source.",
    "coverage": "The classes of the source are in the model.",
    "references": "Names in hand-written design notes exist.",
    "rules": "The design rules of the config hold.",
    "wiring": "Imports, calls, overrides and entry points fit what they name.",
}


def worst(verdicts: Iterable[Verdict]) -> Status:
    return max((v.status for v in verdicts), key=_EXIT_CODES.__getitem__, default="compliant")


class Report(Struct, frozen=True):
    verdicts: Sequence[Verdict]
    errors: Sequence[str]
    """Why some could not judge, each with its remedy."""
    warnings: Sequence[str]
    mend: str
    """The command that brings pages up to date."""
    folder: str
    """Where the workspace is in its repository."""

    @property
    def exit_code(self) -> int:
        return 2 if self.errors else _EXIT_CODES[worst(self.verdicts)]

    @property
    def drifted(self) -> bool:
        return any(v.evaluator == "drift" and v.status == "non_compliant" for v in self.verdicts)


def as_text(report: Report) -> str:
    lines = []
    diffs = 0
    for verdict, finding in _distinct(report):
        if report.errors and finding.code in ("error", "unreadable"):  # These go to stderr.
            continue
        label = verdict.evaluator if finding.blocking else f"{verdict.evaluator} (warning)"
        lines.append(one_line(f"{finding.path}:{finding.line}: {label}: {finding.message}"))
        diffs += verdict.evaluator == "drift"
        if detail := _without_diff(finding) if diffs > _MAX_DIFFS else finding.detail:
            lines.append(indent(printable(detail), "    "))
    return inert("\n".join([*lines, *[""] * bool(lines), *_summary(report)]))


def as_json(report: Report) -> bytes:
    mend = report.mend if report.drifted else None
    status = worst(report.verdicts)
    return to_json({"schema": 1, "status": status, "verdicts": report.verdicts, "mend": mend})


def as_github(report: Report) -> str:
    lines = []
    for verdict, finding in _distinct(report):
        at, title = (_path(report, finding), finding.line), f"system-model {verdict.evaluator}"
        message = f"{_place(report, finding)}: {_message(report, verdict, finding)}"
        lines.append(annotation(_level(finding), *at, title, message))
    return "\n".join([*lines, *map(inert, _summary(report))])


def step_summary(report: Report) -> str:
    """Markdown for the page of a GitHub Actions run, with the findings that annotations omit."""
    parts = ["## system-model check\n", _fenced("\n".join(_summary(report)))]
    findings = _blocking_first(report)
    size = 0
    for shown, (verdict, finding) in enumerate(findings):
        heading = f"**{verdict.evaluator}** {_level(finding)} at {code(_place(report, finding))}\n"
        part = heading + "\n" + _fenced(printable(f"{finding.message}\n{finding.detail}".strip()))
        if (size := size + len(part.encode())) > _MAX_SUMMARY_BYTES:
            parts.append(f"And {len(findings) - shown} more, which the log has.\n")
            break
        parts.append(part)
    return "\n".join(parts)


def as_sarif(report: Report) -> bytes:
    """SARIF 2.1.0, for code scanning."""
    from importlib.metadata import version

    every = _blocking_first(report)
    found = {f"{v.evaluator}/{finding.code}": v.evaluator for v, finding in _distinct(report)}
    rules = [
        {
            "id": rule,
            "shortDescription": {"text": rule},
            "fullDescription": {"text": _PURPOSES[evaluator]},
            "help": {"text": f"See it with `system-model check --only {evaluator}`."},
        }
        for rule, evaluator in sorted(found.items())
    ]
    results = [
        {
            "ruleId": f"{verdict.evaluator}/{finding.code}",
            "level": _level(finding),
            "message": {"text": _sarif_text(_message(report, verdict, finding))},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(_path(report, finding))},
                        "region": {"startLine": max(finding.line, 1)},
                    }
                }
            ],
        }
        for verdict, finding in every[:_MAX_SARIF_RESULTS]
    ]
    driver = {"name": "system-model", "version": version("system-model"), "rules": rules}
    invocation: dict[str, object] = {"executionSuccessful": report.exit_code != 2}
    if omitted := len(every) - len(results):
        text = f"{plural(omitted, 'more result')} left out. `system-model check` prints all."
        invocation["toolExecutionNotifications"] = [{"level": "warning", "message": {"text": text}}]
    run = {"tool": {"driver": driver}, "invocations": [invocation], "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return to_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


FORMATS: dict[str, Callable[[Report], str | bytes]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
    "sarif": as_sarif,
}


def _distinct(report: Report) -> Iterator[tuple[Verdict, Finding]]:
    """An unreadable file stops every evaluator, and is told once."""
    seen = set()
    for verdict in report.verdicts:
        # Gaps are the business of `coverage`, unless they fail the check.
        if verdict.evaluator == "coverage" and verdict.status == "compliant":
            continue
        for finding in verdict.findings:
            if finding not in seen:
                seen.add(finding)
                yield verdict, finding


def _blocking_first(report: Report) -> list[tuple[Verdict, Finding]]:
    return sorted(_distinct(report), key=lambda each: not each[1].blocking)


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}\n"


def _place(report: Report, finding: Finding) -> str:
    return one_line(f"{_path(report, finding)}:{max(finding.line, 1)}")


def _summary(report: Report) -> Iterator[str]:
    by_evaluator = defaultdict(list)
    for verdict in report.verdicts:
        by_evaluator[verdict.evaluator].append(verdict)
    for evaluator, verdicts in by_evaluator.items():
        yield f"{evaluator:<11} {_outcome(verdicts)}"
    if any(v.evaluator == "wiring" and v.status == "non_compliant" for v in report.verdicts):
        yield (
            "\nMend what wiring found, or accept it for now with `system-model check"
            " --update-baseline`. `wiring = false` in the config makes such findings warnings."
        )
    if report.drifted:
        yield f"\nTo bring the pages up to date, run: {one_line(report.mend)}"


def _outcome(verdicts: list[Verdict]) -> str:
    parts = []
    if failed := [verdict for verdict in verdicts if verdict.status == "non_compliant"]:
        count = sum(finding.blocking for verdict in failed for finding in verdict.findings)
        parts.append(f"failed: {plural(count, 'finding')} in {_units(failed)}")
    if errored := [verdict for verdict in verdicts if verdict.status == "errored"]:
        parts.append(f"could not judge {_units(errored)}")
    if not parts and all(verdict.figures.get("rules") == 0 for verdict in verdicts):
        return "ok (the config has no rules)"
    warnings = sum(len(v.findings) for v in verdicts if v.evaluator == "wiring")
    if warnings and not parts:
        return f"{plural(warnings, 'warning')} (the config has `wiring = false`)"
    return "; ".join(parts) or "ok"


def _units(verdicts: list[Verdict]) -> str:
    names = ", ".join(one_line(verdict.unit) for verdict in verdicts)
    return names if len(verdicts) <= 5 else plural(len(verdicts), "unit")


def _without_diff(finding: Finding) -> str:
    if finding.code != "changed-page":
        return finding.detail
    return "\n".join(line for line in finding.detail.split("\n") if line[:1] not in "+-…")


def _message(report: Report, verdict: Verdict, finding: Finding) -> str:
    is_drift = verdict.evaluator == "drift" and verdict.status == "non_compliant"
    parts = (finding.message, finding.detail, f"Run: {report.mend}" if is_drift else "")
    return printable("\n".join(filter(None, parts)))


def _level(finding: Finding) -> str:
    return "error" if finding.blocking else "warning"


def _path(report: Report, finding: Finding) -> str:
    return from_top(report.folder, finding.path)


def _sarif_text(text: str) -> str:
    """Brackets would make a link, and braces a placeholder."""
    text = text.replace("[", "\\[").replace("]", "\\]")
    return text.replace("{", "{{").replace("}", "}}")
