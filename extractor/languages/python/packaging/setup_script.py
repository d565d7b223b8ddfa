"""The arguments of the `setup(...)` call in a setup.py, as far as the interpreter can tell."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.base import SourceFile, Sources, UnreadableError
from extractor.languages.python.ledger import (
    Assign,
    Attribute,
    Call,
    Const,
    Display,
    ExpressionStatement,
    Function,
    Keyword,
    Ledger,
    Operation,
    Step,
    last_word,
)
from extractor.languages.python.packaging.files import COMPUTED, Table
from extractor.languages.python.reading import read
from extractor.languages.python.semantics.bodies import steps_of
from extractor.languages.python.semantics.program import Program
from extractor.languages.python.semantics.values import Either, Map, Seq, Value, outcomes
from extractor.model.config import Config

_RESULT = "<setup>"
_FINDERS = {"find_packages": False, "find_namespace_packages": True}
_PINNED_REQUIREMENT = re.compile(r"[\w.-]+(\[[\w, -]*\])?\s*[<>=~!]=")
_WANTED = (
    *("name", "version", "python_requires", "description", "package_dir", "packages", "py_modules"),
    *("entry_points", "install_requires", "extras_require", "package_data", "use_scm_version"),
)
_MAX_DEPTH = 6


def setup_arguments(content: bytes) -> Table | None:
    """Plain data, with COMPUTED for what is unknown. None if no call is found."""
    try:
        ledger = read(content)
    except UnreadableError:
        return None
    ledger = replace(ledger, body=_rewritten(_with_main_inlined(ledger)))
    script = SourceFile("setup.py", "", "python", "setup.py")
    program = Program(Sources([script], lambda _: ledger, Config(), lambda _: None), ())
    program.load([script.path])
    (module,) = program.modules
    calls = [
        binding.value.get()
        for binding in module.scope.log
        if binding.name == _RESULT and binding.place.branch.is_live
    ]
    arguments = _merged([_plain(call, _MAX_DEPTH) for call in calls])
    if not isinstance(arguments, dict):
        return None
    return {key: arguments[key] for key in (*_WANTED, COMPUTED) if key in arguments}


def _with_main_inlined(ledger: Ledger) -> tuple[Step, ...]:
    """A function that calls `setup` is taken to run last."""
    bodies = [ledger.bodies[step.body] for step in ledger.body if isinstance(step, Function)]
    mains = [body for body in bodies if "setup" in map(last_word, body.callees)]
    return (*ledger.body, *(step for body in mains[:1] for step in steps_of(body)))


def _rewritten(node: Any) -> Any:
    """The same facts, with calls of setuptools turned into data that the interpreter can give."""
    match node:
        case ExpressionStatement(value=Call(str(name), _, keywords)) if last_word(name) == "setup":
            arguments = Call("dict", (), _rewritten(keywords))
            return Assign(node.line, (_RESULT,), arguments)
        case Call(callee=str(name)) if last_word(name) in _FINDERS:
            given = map(Keyword, ("where", "exclude", "include"), node.arguments)
            namespaces = Keyword("namespaces", Const(_FINDERS[last_word(name)]))
            return Display("list", (Call("dict", (), (*given, *node.keywords, namespaces)),))
        case (
            Operation(operator="f" | "+" | "%", operands=(Const(value=str(start)), *_))
            | Call(callee=Attribute(owner=Const(value=str(start)), name="format"))
        ) if _PINNED_REQUIREMENT.match(start) and "\n" not in start:
            return Const(start)  # Only the version is computed.
        case tuple():
            return tuple(map(_rewritten, node))
        case Struct():
            return replace(
                node, **{f: _rewritten(getattr(node, f)) for f in node.__struct_fields__}
            )
    return node


def _plain(value: Value, depth: int) -> Any:
    match value:
        case None | str() | int():
            return value
        case Seq() if depth:
            return [_plain(item.get(), depth - 1) for item in value.items] + [COMPUTED] * value.open
        case Map() if depth:
            entries = {str(key): _plain(v.get(), depth - 1) for key, v in value.entries.items()}
            return entries | ({COMPUTED: COMPUTED} if value.open else {})
        case Either():
            return _merged([_plain(each, depth) for each in outcomes(value)])
    return COMPUTED


def _merged(choices: list[Any]) -> Any:
    """Of branches that cannot be decided, all that any of them declares."""
    if choices and all(choice == choices[0] for choice in choices):
        return choices[0]
    if any(isinstance(choice, list) for choice in choices):
        return [item for each in choices for item in (each if isinstance(each, list) else [each])]
    if choices and all(isinstance(choice, dict) for choice in choices):
        keys = dict.fromkeys(key for choice in choices for key in choice)
        return {key: _merged([each[key] for each in choices if key in each]) for key in keys}
    return COMPUTED
