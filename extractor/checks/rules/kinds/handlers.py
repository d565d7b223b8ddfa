"""Rules about handlers, such as "every route under /admin has this guard"."""

from collections.abc import Callable, Iterator
from typing import Any

from extractor.checks.globs import matcher
from extractor.checks.rules.breaches import Breach, Report, selects_nothing, with_reason
from extractor.checks.rules.context import Context
from extractor.checks.rules.explanations import explain
from extractor.checks.signals import SignalTests, Test, negate, settle
from extractor.model.handlers import Handler
from extractor.model.policy import BreachKey, Rule
from extractor.model.signals import words
from extractor.model.verdicts import Finding


class _HandlerTests(SignalTests):
    def leaf(self, key: str, value: Any) -> Test:
        if key == "name":
            is_named = self.name_matcher(words(value))
            return lambda handler: bool(is_named(handler.target))
        if key == "kind":
            return lambda handler: handler.kind in words(value)
        if key == "key":
            return _key(words(value))
        return super().leaf(key, value)


def _key(globs: tuple[str, ...]) -> Test:
    """A key with a dynamic part may match, if what comes before that part does."""
    matches, starts = matcher(globs), [glob.partition("*")[0] for glob in globs]

    def test(handler: Handler) -> bool | None:
        known, is_dynamic, _ = handler.key.partition("${")
        if matches(handler.key):
            return True
        return None if is_dynamic and any(start.startswith(known) for start in starts) else False

    return test


def check_handler_rule(rule: Rule, context: Context) -> Iterator[Report]:
    yield from context.mentions.check_rule(rule)
    tests = _HandlerTests(context.facts)
    selects, required = tests.test(rule.select), tests.test(rule.require)
    forbidden: Callable[[Handler], bool | None] = (
        tests.test(rule.forbid) if rule.forbid.given() else lambda _: False
    )
    selected = False
    for handler in context.graph.model.handlers:
        chosen = selects(handler)
        selected = selected or bool(chosen)
        verdict = settle(False, (required(handler), negate(forbidden(handler))))
        if chosen is False or verdict:
            continue
        name, is_undecided = f"{handler.kind} {handler.label}", chosen is None or verdict is None
        if is_undecided:
            unsure = ", ".join(handler.described_guards[len(handler.guards) :])
            cause = f"it has guards that are not sure to run: {unsure}" if chosen and unsure else ""
            cause = cause or "a part of it is not in the source"
            message = f"{rule.name}: undecided for the {name}: {cause}."
        else:
            faults = [] if required(handler) else explain(rule.require, handler, tests, False)
            faults += explain(rule.forbid, handler, tests, True) if forbidden(handler) else []
            message = with_reason(f"{rule.name}: the {name} {' and '.join(faults)}.", rule.reason)
        code = "undecided" if is_undecided else "broken-rule"
        finding = Finding(code=code, message=message, path=handler.path, line=handler.line)
        yield Breach(BreachKey(rule.name, handler.unit, name, undecided=is_undecided), finding)
    if not (selected or rule.may_be_empty):
        yield selects_nothing(rule.name, "no handler is known to match `select`", rule.name)
