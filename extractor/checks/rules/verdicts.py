"""From a judgement and a baseline to one verdict per unit."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import msgspec
from msgspec import Struct

from extractor.checks.rules.baseline import entry_locator, stale_message
from extractor.checks.rules.judgement import Judgement
from extractor.model.patterns import PatternsByUnit
from extractor.model.policy import BASELINE_FILE, BreachKey, Policy
from extractor.model.tree import Model
from extractor.model.verdicts import Evaluator, Finding, Status, Verdict

# Raise this when the same config and model can give another verdict.
_SEMANTICS = 2


class Setting(Struct, frozen=True):
    """What a judgement is reported against."""

    workspace_name: str
    selects: Callable[[str], bool]
    policy: Policy
    patterns: PatternsByUnit
    config_path: str
    config_text: str
    baseline: Mapping[BreachKey, int]
    """The line of each entry of this evaluator."""
    inner_rules: Mapping[str, str]
    """Each config below the root that holds rules, by path, with the unit that it is in."""
    evaluator: Evaluator = "rules"


def verdicts(model: Model, judgement: Judgement, setting: Setting) -> list[Verdict]:
    """One for each unit that is checked, and one for the workspace if anything else is wrong."""
    checked = {file.unit for file in model.files if setting.selects(file.path)}
    findings: dict[str, list[Finding]] = {u.name: [] for u in model.units if u.name in checked}
    for unit, finding in _findings(model, judgement, setting):
        findings.setdefault(unit if unit in checked else setting.workspace_name, []).append(finding)
    accepted = Counter(
        key.unit
        for key, finding in judgement.breaches
        if key in setting.baseline and setting.selects(finding.path)
    )
    policy = _policy_digest(setting)
    baseline = _digest(sorted(setting.baseline))
    clean = _digest([baseline, []])
    return [
        Verdict(
            evaluator=setting.evaluator,
            unit=unit,
            status=_status(found),
            findings=tuple(sorted(found, key=lambda f: (f.path, f.line, f.message))),
            figures={"rules": setting.policy.rule_count, "baselined": accepted[unit]},
            policy=policy,
            # The findings stand in for the other units, which the rules read as well.
            inputs=_digest([baseline, found]) if found else clean,
        )
        for unit, found in findings.items()
    ]


def _findings(
    model: Model, judgement: Judgement, setting: Setting
) -> Iterator[tuple[str, Finding]]:
    for code, message, quoted, blocking in judgement.faults:
        path, line = setting.config_path, _line_of(quoted, setting.config_text)
        yield "", Finding(code=code, message=message, path=path, line=line, blocking=blocking)
    for path, unit in setting.inner_rules.items():
        message = (
            "These rules are not judged from the folder above. Move them to the config there,"
            " or `exclude` this folder there and check it by itself."
        )
        yield unit, Finding(code="unjudged-rules", message=message, path=path)
    for key, finding in judgement.breaches:
        if key not in setting.baseline and setting.selects(finding.path):
            yield key.unit, finding
    if judgement.unreadable:
        # An entry may only seem stale, because its breach is in what could not be read.
        unit_of = {file.path: file.unit for file in model.files}
        for gap in judgement.unreadable:
            message = f"The rules cannot be judged without this file: {gap.reason}"
            finding = Finding(code="unreadable", message=message, path=gap.path, line=gap.line)
            yield unit_of.get(gap.path, ""), finding
    elif stale := sorted(setting.baseline.keys() - {breach.key for breach in judgement.breaches}):
        locate = entry_locator(model)
        for entry in stale:
            if setting.selects(locate(entry)):
                finding = Finding(
                    code="stale-baseline",
                    message=stale_message(entry),
                    path=BASELINE_FILE,
                    line=setting.baseline[entry],
                    # An undecided entry accepts no breach, and an upgrade alone can settle it.
                    blocking=not entry.undecided,
                )
                yield entry.unit, finding


def _status(findings: list[Finding]) -> Status:
    if any(finding.code == "unreadable" for finding in findings):
        return "errored"
    return "non_compliant" if any(finding.blocking for finding in findings) else "compliant"


def _line_of(word: str, config_text: str) -> int:
    """TOML parsers keep no positions, so look for the word as a string, or else as a key."""
    literal = re.escape(word)
    found = re.search(rf"""(["']){literal}\1|^\s*{literal}\s*=""", config_text, re.MULTILINE)
    return config_text.count("\n", 0, found.end()) + 1 if found else 1


def _policy_digest(setting: Setting) -> str:
    rules = [getattr(setting.policy, key) for key in Policy.__struct_fields__]
    return _digest([_SEMANTICS, rules, setting.patterns if setting.policy.rules else None])


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(msgspec.to_builtins(value)).encode()).hexdigest()[:16]
