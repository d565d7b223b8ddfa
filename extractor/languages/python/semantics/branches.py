"""Run the paths of an `if`, a `try` or a loop, and join what they bind."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from extractor.languages.python.ledger import OPAQUE, Assign, Loop
from extractor.languages.python.semantics.guards import Path
from extractor.languages.python.semantics.scopes import IN_A_LOOP, Binding, Choices, Flow, Place
from extractor.languages.python.semantics.targets import assign
from extractor.languages.python.semantics.values import MAX_OPTIONS, UNKNOWN, Seq, as_seq, ready

_LOOP_FLOWS = {"break", "continue"}


def follow(paths: Sequence[Path], place: Place) -> Flow:
    """Run each path from the same start. Afterwards a name has any binding that one gave it."""
    scope = place.scope
    live = [path for path in paths if path.state == "runs"]
    taken: list[tuple[Flow, dict[str, Choices]]] = []
    for path in paths:
        if not path.steps:
            taken += [("next", {})] * (path.state == "runs")
            continue
        is_second = path.state == "runs" and any(p.steps for p in live[: min(len(taken), 2)])
        branch = place.branch.within(path.state, path.guard, second_choice=is_second)
        start = replace(place, branch=branch)
        flow, changes = scope.run_and_undo(partial(place.interpreter.execute, path.steps, start))
        if path.state == "runs":
            taken.append((flow, changes))
        elif branch.state == "typing":
            scope.typed.update(changes)
    going_on = [changes for flow, changes in taken if flow == "next"]
    _merge(going_on or [changes for _, changes in taken], place)
    flows = {flow for flow, _ in taken}
    if len(flows) > 1 and place.branch.is_live:
        scope.escapes += [each for each in taken if each[0] in _LOOP_FLOWS]
    if going_on or not taken:
        return "next"
    return flows.pop() if len(flows) == 1 else "continue" if flows & _LOOP_FLOWS else "return"


def _merge(paths: Sequence[dict[str, Choices]], place: Place) -> None:
    scope = place.scope
    merged: dict[str, list[Binding]] = {}
    binders: dict[str, int] = {}
    for changes in paths:
        for key, choices in changes.items():
            merged.setdefault(key, []).extend(choices)
            binders[key] = binders.get(key, 0) + 1
    for key, bindings in merged.items():
        before = scope.at(key) if binders[key] < len(paths) else ()
        if binders[key] < len(paths) and not before:
            scope.possibly_unbound.add(key)
        ordered = [*bindings, *before] if key in paths[0] else [*before, *bindings]
        scope.write(key, tuple(dict.fromkeys(ordered))[: MAX_OPTIONS + 1])


def loop(step: Loop, place: Place) -> Flow:
    """Unroll it for the items that are known. For any others its body may run, once."""
    scope, budget = place.scope, place.current_budget()
    items = _items(step, place)
    outer, scope.escapes = scope.escapes, []
    flow: Flow = "next"
    for item in items.items:  # A `while` has none.
        assign(step.target or OPAQUE, item, replace(place, order=scope.clock), step)
        if not scope.caller:
            budget.renew_calls()
        flow = place.interpreter.execute(step.body, place)
        _rejoin("continue", place)
        if flow in ("break", "return", "raise"):
            break
    else:
        if items.open:
            _run_for_any_item(step, place)
    may_break = _rejoin("break", place)
    scope.escapes = outer
    scope.is_unbroken = False if flow == "break" else None if may_break else True
    return flow if flow in ("return", "raise") else "next"


def _items(step: Loop, place: Place) -> Seq:
    budget = place.current_budget()
    if step.target is not None and step.body and place.branch.is_live and budget.left > 0:
        items = as_seq(place.evaluate(step.source))
        if budget.spend(len(items.items)) and len(items.items) * len(step.body) <= budget.left / 4:
            return items
    return Seq((), open=True)


def _run_for_any_item(step: Loop, place: Place) -> None:
    if step.target is not None:
        assign(step.target, ready(UNKNOWN), place, step)
    # What one round hands to the next, such as a counter, is not known either.
    targets = [each.targets[0] for each in step.body if isinstance(each, Assign)]
    carried = tuple([name for name in targets if isinstance(name, str) and place.scope.at(name)])
    body = (Assign(step.line, carried, OPAQUE), *step.body) if carried else step.body
    follow([Path((), "runs"), Path(body, "runs", IN_A_LOOP)], place)
    _rejoin("continue", place)


def _rejoin(flow: Flow, place: Place) -> bool:
    """Add the bindings of the paths that left by `flow`. Returns whether any did."""
    scope = place.scope
    left = [changes for how, changes in scope.escapes if how == flow]
    if left:
        scope.escapes = [each for each in scope.escapes if each[0] != flow]
        _merge([{}, *left], place)
    return bool(left)
