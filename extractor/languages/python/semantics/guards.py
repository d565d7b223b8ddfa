"""Which arms of an `if` or a `try` run on the target."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from extractor.languages.python.ledger import (
    UNBROKEN,
    Arm,
    Assign,
    Const,
    Display,
    Exit,
    Expr,
    ExpressionStatement,
    If,
    Import,
    Operation,
    Step,
    Try,
)
from extractor.languages.python.semantics.attributes import member
from extractor.languages.python.semantics.constants import TYPE_CHECKING_NAME, truth
from extractor.languages.python.semantics.expressions import negated
from extractor.languages.python.semantics.names import bindings_of
from extractor.languages.python.semantics.objects import name_of
from extractor.languages.python.semantics.scopes import Place, PyModule, State
from extractor.languages.python.semantics.values import Map, Outside, Unknown, forced, outcomes
from extractor.languages.python.spelling import spell_briefly

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
_CATCH_ALLS = {"Exception", "BaseException"}
_IS_SCRIPT = (("__name__", Const("__main__")), (Const("__main__"), "__name__"))


class Path(NamedTuple):
    """An arm, with what is known of it. Of those that `run`, exactly one does."""

    steps: Sequence[Step]
    state: State
    guard: str = ""


def paths_of_if(step: If, place: Place) -> list[Path]:
    paths: list[Path] = []
    is_settled = place.branch.state == "dead"
    ruled_out: State = "dead"
    for arm in step.arms:
        test, previous = arm.test, step.arms[len(paths) - 1].test
        if test is None:
            guard = negated(previous) if previous and len(paths) == 1 else "no other branch runs"
            paths.append(Path(arm.body, ruled_out if is_settled else "runs", guard))
            return paths
        if is_for_scripts_only(test):
            paths.append(Path(arm.body, "script", spell_briefly(test)))
            continue
        verdict = False if is_settled else _verdict(test, place)
        for_checkers = not is_settled and _mentions_type_checking(test, place)
        if for_checkers and is_for_checkers_only(test, place):
            verdict = False
        state: State = "runs" if verdict is not False else "typing" if for_checkers else "dead"
        paths.append(Path(arm.body, state, spell_briefly(test)))
        if verdict:
            is_settled, ruled_out = True, "typing" if for_checkers else "dead"
    # With no `else`, that nothing happens is the first guess.
    return paths if is_settled else [Path((), "runs"), *paths]


def is_for_scripts_only(test: Expr) -> bool:
    return isinstance(test, Operation) and test.operator == "==" and test.operands in _IS_SCRIPT


def is_for_checkers_only(test: Expr, place: Place, *, negate: bool = False) -> bool:
    """Whether TYPE_CHECKING keeps the test, or its negation, from ever holding at run time."""
    match test:
        case Operation(operator="not", operands=(operand,)):
            return is_for_checkers_only(operand, place, negate=not negate)
        case Operation(operator="and" | "or"):
            answers = [is_for_checkers_only(each, place, negate=negate) for each in test.operands]
            return any(answers) if (test.operator == "and") != negate else all(answers)
        case str() if not negate and _mentions_type_checking(test, place):
            value = place.evaluate(test)
            # A function may import the name itself.
            is_local = test in ("TYPE_CHECKING", TYPE_CHECKING_NAME) and not bindings_of(
                test.partition(".")[0], place
            )
            return is_local or all(truth(each) is False for each in outcomes(value))
    return False


def catches_import_errors(handler: Arm) -> bool:
    return not _caught(handler).isdisjoint(_IMPORT_ERRORS | _CATCH_ALLS)


def _verdict(test: Expr, place: Place) -> bool | None:
    return place.scope.is_unbroken if test == UNBROKEN else truth(place.evaluate(test))


def _mentions_type_checking(test: Expr, place: Place) -> bool:
    if isinstance(test, Operation) and test.operator in ("not", "and", "or"):
        return any(_mentions_type_checking(operand, place) for operand in test.operands)
    return isinstance(test, str) and (
        test.endswith(("TYPE_CHECKING", "MYPY"))
        or name_of(place.evaluate(test)) == TYPE_CHECKING_NAME
    )


def paths_of_try(step: Try, place: Place) -> list[Path]:
    def handlers(live: Sequence[Arm]) -> Iterator[Path]:
        for arm in step.handlers:
            guard = f"{spell_briefly(arm.test) if arm.test else 'an error'} is raised"
            yield Path(arm.body, "runs" if any(arm is each for each in live) else "dead", guard)

    attempt = (*step.body, *step.orelse)
    if not step.handlers or place.branch.state == "dead":
        return [Path(attempt, "runs"), *handlers(())]
    modules = {
        each.binds: each.module for each in step.body if type(each) is Import and not each.name
    }
    results = [_outcome(each, place, modules) for each in step.body]
    for at, outcome in enumerate(results):
        if outcome.endswith("Error"):
            names = _CATCH_ALLS | _CAUGHT_BY.get(outcome, {outcome})
            if catcher := next((a for a in step.handlers if _caught(a) & names), None):
                before = Path((*step.body[:at], *catcher.body), "runs", f"{outcome} is raised")
                others = [path for path in handlers(()) if path.steps is not catcher.body]
                return [Path(attempt[at:], "dead", f"no {outcome} is raised"), before, *others]
    only_imports_fail = all(_caught(arm) <= _IMPORT_ERRORS for arm in step.handlers)
    is_sure = "holds" in results and all(
        outcome in ("holds", "harmless") or (outcome == "runs code" and only_imports_fail)
        for outcome in results
    )
    return [Path(attempt, "runs"), *handlers(() if is_sure else step.handlers)]


def _caught(arm: Arm) -> set[str]:
    if arm.test is None:
        return _CATCH_ALLS
    return set(map(spell_briefly, arm.test.items if isinstance(arm.test, Display) else (arm.test,)))


_Outcome = Literal[
    "holds",
    "harmless",
    "runs code",
    "undecided",
    "ImportError",
    "NameError",
    "AttributeError",
    "KeyError",
]
_CAUGHT_BY = {"ImportError": _IMPORT_ERRORS, "KeyError": {"KeyError", "LookupError"}}


def _outcome(step: Step, place: Place, modules: Mapping[str, str]) -> _Outcome:
    """`modules` are those that the same `try` imports."""
    match step:
        case Import():
            works = _import_works(step, place)
            return "undecided" if works is None else "holds" if works else "ImportError"
        case Assign(value=Const() | None) | ExpressionStatement(value=Const()):
            return "harmless"
        case Assign(value=str() as name) | ExpressionStatement(value=str() as name):
            return _outcome_of_name(name, place, modules)
        case Assign(value=Operation("[]", operands)) | Exit(value=Operation("[]", operands)):
            table, key = (forced(place.evaluate(each)) for each in operands)
            if type(table) is Map and type(key) is str and place.scope.kind == "function":
                return (
                    "holds" if key in table.entries else "runs code" if table.open else "KeyError"
                )
    return "runs code"


def _outcome_of_name(name: str, place: Place, modules: Mapping[str, str]) -> _Outcome:
    """For probes such as `try: unicode` and `try: Base = typing.Protocol`."""
    owner, _, last = name.rpartition(".")
    library = place.interpreter.library
    if not owner:
        if bindings_of(name, place) or library.builtin(name):
            return "holds"
        is_local = place.scope.kind == "function" or place.scope.stars or name[0] == "_"
        return "NameError" if name in _PYTHON_2_BUILTINS and not is_local else "runs code"
    module = (
        place.interpreter.find(modules[owner], place.scope.module)
        if owner in modules
        else place.evaluate(owner)
    )
    has = library.has_name(f"{module.name}.{last}") if isinstance(module, Outside) else None
    return "runs code" if has is None else "holds" if has else "AttributeError"


_PYTHON_2_BUILTINS = frozenset(
    ["StandardError", "basestring", "buffer", "file", "long", "unichr", "unicode", "xrange"]
)


def _import_works(step: Import, place: Place) -> bool | None:
    importer, library = place.scope.module, place.interpreter.library
    source = place.interpreter.find(step.module, importer)
    if isinstance(source, PyModule):
        source.run()
        if source.raises_on_import:
            return False
        if step.name in (None, "*") or source.progress != "done":
            return True
        assert step.name
        if source.scope.at(step.name):
            return True
        found = member(source, step.name, importer)
        if not isinstance(found, Unknown):
            return None if isinstance(found, Outside) and not found.mro else True
        may_have_it = source.scope.open or source.scope.stars or source.scope.at("__getattr__")
        return None if may_have_it or source.ledger is None else False
    if isinstance(source, Outside) and source.absent:
        return False
    if library.is_pinned(step.module if step.name in (None, "*") else f"{step.module}.{step.name}"):
        return True
    has_module = library.has_module(step.module) if isinstance(source, Outside) else None
    if has_module and step.module in _ONLY_ON:
        return (place.interpreter.config.platform == "win32") == (
            _ONLY_ON[step.module] == "windows"
        )
    if has_module and step.name not in (None, "*"):
        return library.has_name(f"{step.module}.{step.name}")
    return has_module


_ONLY_ON = dict.fromkeys(
    ["_overlapped", "_winapi", "msvcrt", "nt", "winreg", "winsound"], "windows"
)
_ONLY_ON |= dict.fromkeys(
    ["fcntl", "grp", "posix", "pwd", "resource", "syslog", "termios"], "posix"
)
