"""The `rules` evaluator of `check`, and its baseline."""

from collections.abc import Iterator

from extractor.checks.rules.baseline import entry_locator
from extractor.checks.rules.context import Context
from extractor.checks.rules.judgement import Judgement, judge
from extractor.checks.rules.verdicts import Setting, verdicts
from extractor.commands.modelling import Analysis
from extractor.commands.unread import unread_files
from extractor.commands.wiring import wiring_breaches
from extractor.model.errors import SystemModelError
from extractor.model.policy import BASELINE_FILE, Policy
from extractor.model.verdicts import Verdict
from extractor.project.baseline import read_baseline, save_baseline
from extractor.project.config import config_file, load_config
from extractor.project.layout import is_within
from extractor.project.validation import read_text
from extractor.render.terminal import one_line


def rules_verdicts(analysis: Analysis, folders_with_config: list[str]) -> list[Verdict]:
    """Judge the whole workspace. Report on what PATH selects."""
    workspace, config = analysis.workspace, analysis.workspace.config_file
    setting = Setting(
        workspace_name=workspace.name,
        selects=workspace.selects,
        policy=workspace.config,
        patterns=analysis.patterns,
        config_path=config.name if config else "",
        config_text=read_text(config) if config else "",
        baseline={e: n for e, n in read_baseline(workspace.root).items() if e.evaluator == "rules"},
        inner_rules=dict(_inner_rules(analysis, folders_with_config)),
    )
    policy = workspace.config
    judgement = judged(analysis.with_roles, policy) if policy.rule_count else Judgement()
    return verdicts(analysis.model, judgement, setting)


def judged(analysis: Analysis, policy: Policy) -> Judgement:
    workspace = analysis.workspace
    context = Context(analysis.graph, policy, analysis.patterns, lambda: analysis.with_hosts)
    return judge(context, policy, workspace.selects)


def _inner_rules(analysis: Analysis, folders: list[str]) -> Iterator[tuple[str, str]]:
    """An inner config counts only when PATH is within it. Its rules must not pass unseen."""
    workspace = analysis.workspace
    for folder in folders:
        file = config_file(workspace.root / folder)
        if file and load_config(file.parent).rule_count:
            path = file.relative_to(workspace.root).as_posix()
            around = [unit for unit in analysis.model.units if is_within(path, unit.path)]
            yield path, max(around, key=lambda unit: len(unit.path)).name if around else ""


def write_baseline(analysis: Analysis) -> str:
    """Accept today's breaches at or below PATH, and leave the other entries as they are."""
    workspace, model = analysis.workspace, analysis.model
    judgement = judged(analysis, workspace.config)
    unread = unread_files(analysis)
    in_the_way = {g for g in unread if workspace.selects(g.path) or g.path.startswith("design/")}
    gaps = sorted(in_the_way.union(judgement.unreadable))
    problems = [f"{gap.path}:{gap.line}: {gap.reason}" for gap in gaps]
    problems += [fault.message for fault in judgement.faults if fault.blocking]
    if problems:
        lines = "".join(f"\n  {one_line(problem)}" for problem in problems)
        raise SystemModelError(f"{BASELINE_FILE} is left as it is. Mend this first:{lines}")

    old, locate = read_baseline(workspace.home).keys(), entry_locator(model)
    breaches = (*judgement.breaches, *wiring_breaches(analysis))
    current = {key for key, _ in breaches}
    new = {e for e in old if unread or e in current or not workspace.selects(locate(e))}
    new |= {key for key, finding in breaches if workspace.selects(finding.path)}
    for root in dict.fromkeys((workspace.home, workspace.root)):
        save_baseline(root, new)
    undecided = sum(entry.undecided for entry in new)
    return (
        f"{BASELINE_FILE}: {len(new - old)} added, {len(old - new)} removed, {len(new)} in all"
        + (f", of which {undecided} undecided." if undecided else ".")
        + (
            f" None is removed while {unread[0].path} is unread: {unread[0].reason}."
            if unread
            else ""
        )
    )
