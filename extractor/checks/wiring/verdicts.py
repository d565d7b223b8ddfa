"""From problems and a baseline to one verdict for each unit."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from extractor.checks.digest import digest
from extractor.checks.rules.baseline import entry_locator, stale_message
from extractor.checks.rules.breaches import Breach
from extractor.checks.wiring.kinds import problems
from extractor.checks.wiring.linker import Linker
from extractor.model.policy import BASELINE_FILE, BreachKey
from extractor.model.tree import Model
from extractor.model.verdicts import Finding, Verdict

# Raise this when the same model can give another verdict.
_SEMANTICS = 2


def breaches(linker: Linker, *, blocking: bool) -> list[Breach]:
    """Each problem as a finding, with the key under which a baseline accepts it."""
    found = []
    for problem in problems(linker):
        owner = linker.graph.definition(problem.owner)
        target = ".".join(filter(None, (owner.name if owner else problem.owner, problem.member)))
        unit = linker.unit_at(problem.path)
        key = BreachKey(problem.code, unit, problem.subject, target, evaluator="wiring")
        finding = Finding(
            code=problem.code,
            message=f"{problem.code}: {problem.message}",
            path=problem.path,
            line=problem.line,
            blocking=blocking,
        )
        found.append(Breach(key, finding))
    return found


def verdicts(
    model: Model,
    found: Sequence[Breach],
    baseline: Mapping[BreachKey, int],
    selects: Callable[[str], bool],
    *,
    workspace_name: str,
    blocking: bool,
) -> list[Verdict]:
    """`baseline` has the line of each entry of this evaluator."""
    checked = {file.unit for file in model.files if selects(file.path)}
    findings: dict[str, list[Finding]] = {u.name: [] for u in model.units if u.name in checked}
    selected = [breach for breach in found if selects(breach.finding.path)]
    accepted = Counter(key.unit for key, _ in selected if key in baseline)
    fresh = [breach for breach in selected if breach.key not in baseline]
    for key, finding in (*fresh, *_stale(model, found, baseline, selects, blocking)):
        findings.setdefault(key.unit or workspace_name, []).append(finding)
    return [
        Verdict(
            evaluator="wiring",
            unit=unit,
            status="non_compliant" if blocking and own else "compliant",
            findings=tuple(own),
            figures={"baselined": accepted[unit]},
            policy=f"{_SEMANTICS}-{'blocking' if blocking else 'warning'}",
            # The findings stand in for the other units, which are read as well.
            inputs=digest({"findings": repr(own), "baselined": str(accepted[unit])}),
        )
        for unit, own in findings.items()
    ]


def _stale(
    model: Model,
    found: Sequence[Breach],
    baseline: Mapping[BreachKey, int],
    selects: Callable[[str], bool],
    blocking: bool,
) -> Iterator[Breach]:
    stale = sorted(baseline.keys() - {breach.key for breach in found})
    # An entry may only seem stale, because its site is in what could not be read.
    if not stale or any(gap.kind == "unreadable" for gap in model.gaps):
        return
    locate = entry_locator(model)
    for entry in stale:
        if selects(locate(entry)):
            finding = Finding(
                code="stale-baseline",
                message=stale_message(entry),
                path=BASELINE_FILE,
                line=baseline[entry],
                blocking=blocking,
            )
            yield Breach(entry, finding)
