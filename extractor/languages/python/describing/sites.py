"""Gaps for the places that make a class, but gave no card."""

from collections.abc import Iterator, Sequence

from extractor.languages.python.describing.registry import Registry
from extractor.languages.python.describing.uses import CallSite
from extractor.languages.python.ledger import Call, Const, Display, Function
from extractor.languages.python.matchers import maker_for
from extractor.languages.python.matchers.six import Six
from extractor.languages.python.resolving.calls import new_classes, run_with_unknown_arguments
from extractor.languages.python.resolving.objects import PyClass, PyFunction, name_of
from extractor.languages.python.resolving.program import Program
from extractor.languages.python.resolving.scopes import Binding, PyModule
from extractor.languages.python.resolving.values import Outside, Partial, Value, outcomes
from extractor.model.tree import Gap, GapKind

_C_TYPES = ("ctypes.POINTER", "ctypes.CFUNCTYPE", "ctypes.PYFUNCTYPE", "ctypes.WINFUNCTYPE")


def gaps_of_sites(program: Program, registry: Registry, calls: Sequence[CallSite]) -> Iterator[Gap]:
    entries = registry.entries.values()
    other_branches = [c for e in entries for b in e.other_branches for c in outcomes(b.value.get())]
    carded = {(entry.module, entry.place.line) for entry in entries}
    carded |= _lines_behind([*registry.entries, *other_branches])
    carded -= _lines_behind(registry.dropped)
    carded -= {(module, line) for module in program.modules for line in module.open_lines}
    for site in calls:
        module, line = site.place.scope.module, site.reference.line
        if module.file and (module, line) not in carded and (cause := _cause(site)):
            reason = f"`{site.reference.name}(…)` {cause}"
            yield Gap(module.file.path, line, reason, "no-card", site.in_function)
    for module in program.modules:
        assert module.file and module.ledger
        for loss in module.ledger.unread:
            kind: GapKind = "unreadable" if loss.may_hide_class else "lost-statement"
            yield Gap(module.file.path, loss.line, loss.reason, kind)
        for name, (binding, *_) in module.scope.current.items():
            if (module, binding.place.line) not in carded and _is_made_outside(binding):
                reason = f"`{name}` is a class that a library makes at run time"
                yield Gap(module.file.path, binding.place.line, reason, "no-card")


def _is_made_outside(binding: Binding) -> bool:
    """By ctypes, or by what is called as a metaclass is."""
    expr = binding.value.expr
    callee = binding.place.evaluate(expr.callee) if type(expr) is Call else None
    if not isinstance(callee, Outside) or callee.mro:
        return False
    match expr:
        case Call(arguments=(Const(value=str()), Display(kind="tuple"), Display(kind="dict"))):
            return True
    return callee.name in _C_TYPES


def _lines_behind(classes: Sequence[Value]) -> set[tuple[PyModule, int]]:
    """Where they were made, and each call that led there."""
    places = [place for c in classes if isinstance(c, PyClass) for place in c.place.callers()]
    return {(place.scope.module, place.line) for place in places}


def _cause(site: CallSite) -> str | None:
    when = "when its function runs" if site.in_function else "whose name cannot be read"
    for value in outcomes(site.callee):
        callee = value.callee if isinstance(value, Partial) else value
        if name_of(callee) == "builtins.exec" and not site.in_function:
            return "runs text as code, which may declare classes"
        if site.in_function and name_of(callee).endswith(".__new__"):
            return None  # A metaclass at work on a class that is declared elsewhere.
        if maker := maker_for(callee, 3, site.place):
            return None if isinstance(maker, Six) else f"makes a class {when}"
        node = callee.node if isinstance(callee, PyFunction) else None
        if isinstance(node, Function) and node.declares and node.reaches_out:
            return f"makes a class {when}"
        made = (
            new_classes(run_with_unknown_arguments(callee))
            if isinstance(callee, PyFunction)
            else []
        )
        # A class statement in a function has its own card, which stands for every call.
        if made and not (site.in_function and made[0].statement):
            return f"makes a class {when}"
    return None
