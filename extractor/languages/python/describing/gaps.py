"""Gaps for the places that make a class, but gave no card."""

from collections.abc import Iterator, Sequence

from extractor.languages.python.combining import Site
from extractor.languages.python.ledger import Call, Const, Display
from extractor.languages.python.matchers.six import Six
from extractor.languages.python.semantics.attributes import attribute_chain
from extractor.languages.python.semantics.calls import new_classes, run_with_unknown_arguments
from extractor.languages.python.semantics.factories import may_make, product
from extractor.languages.python.semantics.matching import maker_for
from extractor.languages.python.semantics.names import look_up
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.registry import Entry, Registry
from extractor.languages.python.semantics.scopes import Binding, Place, PyModule
from extractor.languages.python.semantics.statements import imported
from extractor.languages.python.semantics.values import Outside, Partial, Value, outcomes
from extractor.languages.python.sites.recorder import NamedCallee
from extractor.model.tree import Gap, GapKind

_C_TYPES = ("ctypes.POINTER", "ctypes.CFUNCTYPE", "ctypes.PYFUNCTYPE", "ctypes.WINFUNCTYPE")

Causes = dict[tuple[Value, bool], str | None]
"""A memo of why calling a value, in a function or not, may make a class."""


def carded_sites(entries: Sequence[Entry]) -> tuple[Site, ...]:
    variants = [c for e in entries for b in e.other_branches for c in outcomes(b.value.get())]
    places = [*[e.place for e in entries], *_places_behind([*[e.cls for e in entries], *variants])]
    return _sites([(place.scope.module, place.line) for place in places])


def uncarded_sites(module: PyModule, registry: Registry) -> tuple[Site, ...]:
    places = _places_behind(registry.dropped[module])
    return _sites([*[(place.scope.module, place.line) for place in places], *module.open_lines])


def _places_behind(classes: Sequence[Value]) -> list[Place]:
    """Where they were made, and each call that led there."""
    return [place for c in classes if isinstance(c, PyClass) for place in c.place.callers()]


def _sites(lines: Sequence[tuple[PyModule, int]]) -> tuple[Site, ...]:
    return tuple(sorted({(module.file.path, line) for module, line in lines if module.file}))


def class_making_gaps(
    module: PyModule, calls: Sequence[tuple[int, NamedCallee]], causes: Causes
) -> Iterator[Gap]:
    assert module.file
    path = module.file.path
    makers = {}
    for callee in dict.fromkeys([callee for _, callee in calls]):
        key = _value_of(callee), callee.in_function
        if key not in causes:
            causes[key] = _cause(key[0], callee.scope.end(), in_function=callee.in_function)
        if causes[key]:
            makers[callee] = f"`{callee.name}(…)` {causes[key]}"
    for line, callee in calls if makers else ():
        if callee in makers:
            yield Gap(path, line, makers[callee], "no-card", callee.in_function)
    for name, (binding, *_) in module.scope.current.items():
        if _is_made_outside(binding):
            reason = f"`{name}` is a class that a library makes at run time"
            yield Gap(path, binding.place.line, reason, "no-card")


def unread_gaps(module: PyModule) -> Iterator[Gap]:
    assert module.file and module.ledger
    for unread in module.ledger.unread:
        may_hide_class = unread.may_declare or module.bodies.names_a_maker(unread.callees)
        kind: GapKind = "unreadable" if may_hide_class else "lost-statement"
        yield Gap(module.file.path, unread.line, unread.reason, kind)


def _value_of(callee: NamedCallee) -> Value:
    place, (first, *rest) = callee.scope.end(), callee.name.split(".")
    root = imported(callee.local_import, place) if callee.local_import else look_up(first, place)
    return attribute_chain(root, rest, place) if rest else root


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


def _cause(called: Value, place: Place, *, in_function: bool) -> str | None:
    if name_of(called) == "builtins.exec":
        return None if in_function else "runs text as code, which may declare classes"
    cause = (
        f"makes a class {'when its function runs' if in_function else 'whose name cannot be read'}"
    )
    for value in outcomes(called) if may_make(called, place) else ():
        callee = value.callee if isinstance(value, Partial) else value
        if in_function and name_of(callee).endswith(".__new__"):
            return None  # A metaclass at work on a class that is declared elsewhere.
        if maker := maker_for(callee, 3, place):
            return None if isinstance(maker, Six) else cause
        if isinstance(callee, PyFunction):
            made = new_classes(run_with_unknown_arguments(callee))
            # A class statement in a function has its own card, which stands for every call.
            if product(callee) == "globals" or (made and not (in_function and made[0].statement)):
                return cause
    return None
