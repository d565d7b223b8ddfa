"""Run the evaluators over what PATH selects."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import get_args

from extractor.analysis.options import ReadOptions
from extractor.checks.coverage import by_unit, coverage_verdict
from extractor.checks.digest import digest
from extractor.checks.drift import drift_verdict
from extractor.checks.references.existence import Existence
from extractor.checks.references.verdict import references_verdict
from extractor.commands.cautions import folders_with_config, unapplied_config, unreadable_elsewhere
from extractor.commands.generate import Target, targets
from extractor.commands.modelling import Analysis
from extractor.commands.output_folders import ignored_output, leftovers, without_copies
from extractor.commands.printer import Printer
from extractor.commands.rules import rules_verdicts
from extractor.commands.unread import unread_errors, unread_users
from extractor.commands.wiring import wiring_verdicts
from extractor.model.errors import SystemModelError
from extractor.model.tree import Model, Unit
from extractor.model.verdicts import Evaluator, Finding, Verdict
from extractor.project.config import load_config
from extractor.project.design import read_notes
from extractor.project.git.checkout import place_in_repository
from extractor.render.check import Report, worst
from extractor.render.pages.read_back import read_back


def check(
    analysis: Analysis,
    options: ReadOptions,
    only: Collection[str],
    fail_under: float | None,
    mend: str,
) -> Report:
    """One verdict for each evaluator and unit. `mend` is the command that regenerates pages."""
    workspace = analysis.workspace
    inner_configs = folders_with_config(workspace)
    chosen = [name for name in get_args(Evaluator) if not only or name in only]
    # The pages need roles, and the other evaluators then share their indexes.
    run = _Run(analysis.with_roles if "drift" in chosen else analysis)
    evaluators: dict[Evaluator, Callable[[], list[Verdict]]] = {
        "drift": lambda: run.drift(options),
        "coverage": lambda: run.coverage(fail_under),
        "references": run.references,
        "rules": lambda: run.rules(inner_configs),
        "wiring": lambda: run.wiring(blocking="wiring" in only or workspace.config.wiring),
    }
    verdicts = {name: _one_per_unit(evaluators[name]()) for name in chosen}
    drifted = {v.unit for v in verdicts.get("drift", ()) if v.status == "non_compliant"}
    return Report(
        [verdict for name in chosen for verdict in verdicts[name]],
        list(dict.fromkeys(run.errors)),
        [
            *unapplied_config(workspace, inner_configs),
            *unreadable_elsewhere(analysis.model, drifted),
            *([*ignored_output(workspace), *leftovers(workspace)] if "drift" in chosen else ()),
        ],
        mend,
        place_in_repository(workspace.home),
    )


class _Run:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._targets = targets(analysis)
        unread = [gap for target in self._targets for gap in target.unreadable]
        unread += unread_users(analysis, [target.unit for target in self._targets])
        with_source = {file.unit for file in analysis.model.files}
        units = set(analysis.model.units)
        self._with_source = [
            target
            for target in self._targets
            if target.unit in units and target.unit.name in with_source
        ]
        self.errors = unread_errors(analysis.workspace, unread)

    def drift(self, options: ReadOptions) -> list[Verdict]:
        printer = Printer(self._analysis, options)

        def judge(unit: Unit) -> Verdict:
            stored, pages = printer.pages(unit)
            stored = without_copies(self._analysis.workspace, stored, pages)
            return drift_verdict(unit.name, pages, stored, read_back)

        return list(self._each("drift", self._targets, judge))

    def coverage(self, fail_under: float | None) -> list[Verdict]:
        parts = by_unit(self._analysis.selected, with_calls=False)

        def judge(unit: Unit) -> Verdict:
            limit = self._fail_under(unit) if fail_under is None else fail_under
            return coverage_verdict(parts.get(unit.name, Model()), unit.name, limit)

        return list(self._each("coverage", self._with_source, judge))

    def _fail_under(self, unit: Unit) -> float | None:
        """A unit's own config can raise the workspace's limit."""
        workspace = self._analysis.workspace
        configs = [workspace.config]
        if unit.path in workspace.inner_configs:
            configs.append(load_config(workspace.root / unit.path))
        return max((c.fail_under for c in configs if c.fail_under is not None), default=None)

    def references(self) -> list[Verdict]:
        workspace, model = self._analysis.workspace, self._analysis.model
        unreadable = [gap.path for gap in model.gaps if gap.kind == "unreadable"]
        names = cache(lambda: Existence(self._analysis.graph, [*workspace.left_out, *unreadable]))

        def judge(unit: Unit) -> Verdict:
            def is_file(name: str) -> bool:
                folders = (".", unit.path, f"{unit.path}/design")
                return any(posixpath.lexists(workspace.root / each / name) for each in folders)

            notes = read_notes(workspace.root, unit.path)
            return references_verdict(unit.name, notes, names, is_file)

        return list(self._each("references", self._targets, judge))

    def rules(self, folders_with_config: list[str]) -> list[Verdict]:
        return self._at_once("rules", lambda: rules_verdicts(self._analysis, folders_with_config))

    def wiring(self, *, blocking: bool) -> list[Verdict]:
        return self._at_once("wiring", lambda: wiring_verdicts(self._analysis, blocking=blocking))

    def _at_once(self, evaluator: Evaluator, judge: Callable[[], list[Verdict]]) -> list[Verdict]:
        """For an evaluator that judges all units together."""
        try:
            verdicts = judge()
        except SystemModelError as error:
            return [self._failed(evaluator, target.unit, error) for target in self._with_source]
        blocked = {t.unit.name: _blocked(evaluator, t) for t in self._with_source if t.unreadable}
        return list(({verdict.unit: verdict for verdict in verdicts} | blocked).values())

    def _each(
        self, evaluator: Evaluator, chosen: list[Target], judge: Callable[[Unit], Verdict]
    ) -> Iterator[Verdict]:
        """A root that is no unit gets a verdict only if it has something to judge."""
        for target in chosen:
            try:
                verdict = _blocked(evaluator, target) if target.unreadable else judge(target.unit)
            except SystemModelError as error:
                verdict = self._failed(evaluator, target.unit, error)
            is_unit = target.unit.path != "." or target.unit in self._analysis.model.units
            if is_unit or verdict.findings or any(verdict.figures.values()):
                yield verdict

    def _failed(self, evaluator: Evaluator, unit: Unit, error: SystemModelError) -> Verdict:
        self.errors.append(str(error))
        root = self._analysis.workspace.root
        message = str(error).replace(f"{root}/", "")
        path = message.partition(":")[0]
        if not posixpath.lexists(root / path):
            path = unit.path
        return _errored(evaluator, unit, [Finding(code="error", message=message, path=path)])


def _blocked(evaluator: Evaluator, target: Target) -> Verdict:
    findings = [
        Finding(code=gap.kind, message=gap.reason, path=gap.path, line=gap.line)
        for gap in target.unreadable
    ]
    return _errored(evaluator, target.unit, findings)


def _errored(evaluator: Evaluator, unit: Unit, findings: list[Finding]) -> Verdict:
    return Verdict(
        evaluator=evaluator,
        unit=unit.name,
        status="errored",
        findings=tuple(findings),
        inputs=digest({finding.path: finding.message for finding in findings}),
    )


def _one_per_unit(verdicts: list[Verdict]) -> list[Verdict]:
    """A workspace may share its name with one of its plugins."""
    by_unit = defaultdict(list)
    for verdict in verdicts:
        by_unit[verdict.unit].append(verdict)
    return [same[0] if len(same) == 1 else _joined(*same) for same in by_unit.values()]


def _joined(one: Verdict, other: Verdict) -> Verdict:
    keys = one.figures | other.figures
    return Verdict(
        evaluator=one.evaluator,
        unit=one.unit,
        status=worst([one, other]),
        findings=tuple(dict.fromkeys(one.findings + other.findings)),
        figures={key: one.figures.get(key, 0) + other.figures.get(key, 0) for key in keys},
        policy=one.policy,
        inputs=digest({one.inputs: other.inputs}),
    )
