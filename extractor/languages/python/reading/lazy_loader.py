"""The imports that a call of `lazy_loader` stands for.

    lazy.attach(__name__, submod_attrs={"errors": ["Cracked"]})   from .errors import Cracked
    lazy.attach_stub(__name__, __file__)                          all that __init__.pyi imports

Neither loads a module, so they count as imports for type checkers.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from extractor.languages.python.ledger import (
    Arm,
    Assign,
    Call,
    Const,
    Display,
    Expr,
    If,
    Import,
    Ledger,
    Step,
)


def with_lazy_imports(ledger: Ledger) -> Ledger:
    return replace(ledger, body=tuple(each for step in ledger.body for each in _expanded(step)))


def _expanded(step: Step) -> Iterator[Step]:
    yield step
    match step:
        case Assign(line, (Display(items=("__getattr__", *_)),), Call(str(callee)) as call):
            if callee.endswith("attach_stub"):
                yield Import(line, ".__init__", "*")
            elif callee.endswith("attach"):
                yield If(line, (Arm(line, "TYPE_CHECKING", tuple(_attached(call, line))),))


def _attached(call: Call, line: int) -> Iterator[Import]:
    given = dict(zip(("name", "submodules", "submod_attrs"), call.arguments, strict=False))
    given |= {keyword.name: keyword.value for keyword in call.keywords if keyword.name}
    yield from (Import(line, ".", name, name) for name in _strings(given.get("submodules")))
    if isinstance(table := given.get("submod_attrs"), Display):
        for module, names in zip(table.items[::2], table.items[1::2], strict=False):
            if isinstance(module, Const):
                yield from (Import(line, f".{module.value}", n, n) for n in _strings(names))


def _strings(expr: Expr | None) -> list[str]:
    items = expr.items if isinstance(expr, Display) else ()
    return [item.value for item in items if isinstance(item, Const) and isinstance(item.value, str)]
