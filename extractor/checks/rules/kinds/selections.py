"""Rules about classes, functions or modules: select, then require or forbid."""

from collections.abc import Callable, Iterator, Sequence

from extractor.checks.facts import Artifact
from extractor.checks.globs import prefix_matcher
from extractor.checks.rules.breaches import Breach, Report, selects_nothing, with_reason
from extractor.checks.rules.context import Context
from extractor.checks.rules.explanations import cause_of_doubt, explain
from extractor.checks.rules.kinds.handlers import check_handler_rule
from extractor.checks.signals import Test, Truth, negate, settle
from extractor.graph.loading import imported_names
from extractor.model.policy import BreachKey, Rule
from extractor.model.signals import ArtifactType, Signals, words
from extractor.model.tree import Model, Module
from extractor.model.verdicts import Finding

# For each value of `applies-to`: what such a thing is called, and where the model has them.
_SUBJECTS: dict[ArtifactType, tuple[str, Callable[[Model], Sequence[Artifact]]]] = {
    "card": ("class", lambda model: model.cards),
    "module": ("module", lambda model: model.modules),
    "function": ("function", lambda model: model.functions),
}


def check_rule(rule: Rule, context: Context) -> Iterator[Report]:
    if rule.applies_to == "handler":
        yield from check_handler_rule(rule, context)
        return
    yield from context.mentions.check_rule(rule)
    noun, subjects = _SUBJECTS[rule.applies_to]
    selects, complies = context.tests.test(rule.select), _demands(rule, context.tests.test)
    selected = False
    for artifact in subjects(context.graph.model):
        chosen = selects(artifact)
        selected = selected or bool(chosen)
        if chosen is not False and not (verdict := complies(artifact)):
            yield _breach(rule, artifact, chosen, verdict, context)
    if rule.applies_to == "card":
        yield from _classes_without_cards(rule, context)
    if not (selected or rule.may_be_empty):
        yield selects_nothing(rule.name, f"no {noun} is known to match `select`", rule.name)


def _demands(rule: Rule, build: Callable[[Signals], Test]) -> Test:
    required = build(rule.require)
    if not rule.forbid.given():
        return required
    forbidden = build(rule.forbid)
    return lambda artifact: settle(False, (required(artifact), negate(forbidden(artifact))))


def _breach(
    rule: Rule, artifact: Artifact, chosen: Truth, verdict: Truth, context: Context
) -> Breach:
    tests, faults = context.tests, []
    for signals, wanted in (rule.require, True), (rule.forbid, False):
        answer = tests.test(signals)(artifact) if signals.given() else wanted
        if answer is (None if verdict is None else not wanted):
            faults += explain(signals, artifact, tests, not wanted)
    undecided = verdict is None or chosen is None
    if undecided:
        cause = cause_of_doubt(artifact, context.facts)
        message = f"{rule.name}: undecided for {artifact.name}: {cause}."
        question = f"whether it {' or '.join(faults)}" if chosen else "whether it is selected"
    else:
        message = with_reason(f"{rule.name}: {artifact.name} {' and '.join(faults)}.", rule.reason)
    finding = Finding(
        code="undecided" if undecided else "broken-rule",
        message=message,
        path=artifact.path,
        line=_line(rule, artifact, context),
        detail=f"It is not known {question}." if undecided else "",
    )
    return Breach(BreachKey(rule.name, artifact.unit, artifact.name, undecided=undecided), finding)


def _classes_without_cards(rule: Rule, context: Context) -> Iterator[Breach]:
    selects = context.tests.test_of_unseen_class(rule.select)
    complies = _demands(rule, context.tests.test_of_unseen_class)
    for module, gap in context.graph.first_gaps("no-card"):
        if selects(module) is not False and not complies(module):
            message = f"{rule.name}: undecided for a class of {module.name} that has no card."
            finding = Finding(
                code="undecided", message=message, path=gap.path, line=gap.line, detail=gap.reason
            )
            yield Breach(BreachKey(rule.name, module.unit, module.name, undecided=True), finding)


def _line(rule: Rule, artifact: Artifact, context: Context) -> int:
    """That of the forbidden import or call, if there is one."""

    def forbidden(signal: str) -> list[str]:
        return [glob for key, value in rule.forbid.walk() if key == signal for glob in words(value)]

    lines = []
    if globs := forbidden("calls"):
        matches = context.tests.name_matcher(globs)
        lines += [
            call.line for call in context.graph.calls_within(artifact) if matches(call.callee)
        ]
    if not isinstance(artifact, Module):
        return min(lines, default=artifact.line)
    within = prefix_matcher(forbidden("imports"))
    lines += [found.line for found in artifact.imports if any(map(within, imported_names(found)))]
    return min(lines, default=1)
