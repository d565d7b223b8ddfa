"""Bind the targets of an assignment or a loop.

A list or a dictionary never changes here: `names.append(x)` binds `names` to a longer one. So
each place still sees what it saw when the code ran.
"""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Attribute,
    Call,
    ClassStatement,
    Comprehension,
    Display,
    Expr,
    Function,
    Operation,
    Step,
)
from extractor.languages.python.semantics.names import bindings_of
from extractor.languages.python.semantics.objects import PyClass
from extractor.languages.python.semantics.scopes import Binding, Place, PyModule, Scope, value_of
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Either,
    Lazy,
    Map,
    Seq,
    Value,
    as_seq,
    for_each,
    map_of,
    united,
)

NAMESPACE_WORDS = ("globals", "locals", "vars")
MAX_CHANGES = 2000
"""To one container. Each makes a copy of it, so further ones leave its items unknown."""


def assign(target: Expr, value: Lazy, place: Place, step: Step | None) -> None:
    match target:
        case str() if "." not in target:
            scope = place.scope
            if target in scope.global_names:
                store(scope.module.scope, target, value, place, step)
            scope.bind(Binding(target, value, place, step))
        case str():
            owner, _, name = target.rpartition(".")
            set_attribute(owner, name, value, place, step)
        case Attribute():
            set_attribute(target.owner, target.name, value, place, step)
        case Display(items=parts):
            _unpack(parts, value, place, step)
        case Operation(operator="[]", operands=(str() as owner, key)) if owner.endswith(
            "sys.modules"
        ):
            install(place.evaluate(key), value, place)
        case Operation(operator="[]", operands=(owner, key)):
            if namespace := namespace_of(owner, place):
                store(namespace, place.evaluate(key), value, place, step)
            elif isinstance(owner, str):
                change(owner, lambda old: _with_item(old, place.evaluate(key), value), place)


def install(name: Value, module: Lazy, place: Place) -> None:
    """Note an entry of `sys.modules`. One whose name cannot be read is noted as ""."""
    site = place.callers()[-1].scope
    if place.branch.is_live and site.kind == "module":
        site.module.installs[name if isinstance(name, str) else ""] = module


def _unpack(parts: tuple[Expr, ...], value: Lazy, place: Place, step: Step | None) -> None:
    starred = [at for at, p in enumerate(parts) if isinstance(p, Operation) and p.operator == "*x"]

    def part(at: int) -> Value:
        items = as_seq(value.get())
        spare = len(items.items) - len(parts)
        if items.open or spare < -len(starred) or (spare > 0 and not starred):
            return UNKNOWN
        if at in starred:
            return Seq(items.items[at : at + spare + 1], "list")
        return items.items[at + spare if starred and at > starred[0] else at].get()

    for at, target in enumerate(parts):
        written = value.expr.items if isinstance(value.expr, Display) and not starred else ()
        piece = Lazy(partial(part, at), written[at] if at < len(written) else None)
        inner = target.operands[0] if isinstance(target, Operation) and at in starred else target
        assign(inner, piece, place, step)


def namespace_of(expr: Expr, place: Place) -> Scope | None:
    """The scope that `globals()`, `sys.modules[__name__]` or a name for one of them stands for."""
    if _may_be_namespace(expr, place):
        value = place.evaluate(expr)
        scope = value.scope if isinstance(value, PyModule) else value
        return scope if isinstance(scope, Scope) else None
    return None


def _may_be_namespace(expr: Expr | None, place: Place) -> bool:
    """Judged by its looks: evaluating every owner would run other modules in mid-import."""
    if isinstance(expr, str):
        if place.scope.caller:
            return True
        choices = place.scope.at(expr.removesuffix(".__dict__"))
        expr = choices[0].value.expr if choices else None
    if isinstance(expr, Attribute):
        expr = expr.owner
    if isinstance(expr, Operation):
        return expr.operator == "[]" and (
            expr.operands[1] == "__name__" or bool(place.scope.caller)
        )
    return isinstance(expr, Call) and expr.callee in NAMESPACE_WORDS


def store(scope: Scope, name: Value, value: Lazy, place: Place, step: Step | None) -> None:
    """Bind a computed name. Only the statement that is running may do so."""
    site = place.callers()[-1]
    is_running = scope.kind != "module" or scope.module.progress == "running"
    if site.scope is not scope or not is_running:
        return
    if isinstance(name, str) and name.isidentifier():
        place.current_budget().renew_calls()
        scope.bind(Binding(name, value, replace(site, order=scope.clock), step))
    else:
        leave_open(scope, place)


def leave_open(scope: Scope, place: Place) -> None:
    """The statement binds names that cannot be read."""
    scope.open = True
    chain = place.callers()
    origin = chain[-1].scope.module
    origin.open_lines.update([(each.scope.module, each.line) for each in chain])
    if scope.kind == "module":
        scope.module.note_influence(origin)


def set_attribute(owner: Expr, name: Value, value: Lazy, place: Place, step: Step | None) -> None:
    if namespace := namespace_of(owner, place):
        store(namespace, name, value, place, step)
    elif place.branch.state == "runs" and (cls := _own_class(owner, place)):
        if name == "__name__" and isinstance(text := value.get(), str):
            cls.rename(text)
        elif name == "__bases__":
            value.get()  # It may ask for the old ones.
            cls.rebase(value)
        elif isinstance(name, str):
            cls.additions.append(Binding(name, value, place, step))


def _own_class(owner: Expr, place: Place) -> PyClass | None:
    """A class that this very scope declared."""
    choices = place.scope.at(owner) if isinstance(owner, str) else ()
    if not choices:
        return None
    cls = value_of(choices) if place.scope.caller else choices[0].declared
    return cls if isinstance(cls, PyClass) and cls.place.scope is place.scope else None


def change(name: str, update: Callable[[Value], Value], place: Place) -> None:
    """Bind a container anew. Within a function, that hides the one outside."""
    choices = bindings_of(name, place) if "." not in name else ()
    if not choices or isinstance(choices[0].step, (ClassStatement, Function)):
        return

    if len(place.scope.history.get(name, ())) > MAX_CHANGES:
        update = with_unknown_items

    def updated() -> Value:
        old = value_of(choices)
        return for_each(old, update) if isinstance(old, Either) else update(old)

    first = choices[0]
    place.scope.write(name, (Binding(name, Lazy(updated, first.value.expr), place, first.step),))


def mark_escaped(name: str, place: Place) -> None:
    """It is passed to a call that is not followed, which may change it if it is a container."""
    for binding in place.scope.at(name)[:1]:
        expr = binding.value.expr
        is_built = isinstance(expr, Call) and str(expr.callee).endswith(
            ("dict", "Dict", "list", "copy")
        )
        if (
            is_built
            or binding.step is None
            or isinstance(expr, (Display, Comprehension, Operation))
        ):
            change(name, with_unknown_items, place)


def _with_item(old: Value, key: Value, value: Lazy) -> Value:
    return united(old, map_of([(key, value)])) if isinstance(old, Map) else with_unknown_items(old)


def with_unknown_items(old: Value) -> Value:
    """A container after a change that cannot be followed."""
    is_mutable = isinstance(old, Map) or (isinstance(old, Seq) and old.kind != "tuple")
    return replace(old, open=True) if is_mutable and isinstance(old, (Seq, Map)) else old
