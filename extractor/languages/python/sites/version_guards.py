"""The conditions of a body that ask which release of a library it has, and their answers.

    def choices(field):
        if django.VERSION >= (5, 0):
            return field.choices
        return field._get_choices()      with Django 5.2 this is no site; with any Django, a doubt

No other condition of a body is decided, since its code may run at any time.
"""

import re
from functools import lru_cache
from typing import Literal

from extractor.languages.python.ledger import (
    OPAQUE,
    Assign,
    Attribute,
    Call,
    Const,
    Expr,
    Function,
    Import,
    Operation,
    Step,
    parts_of,
)
from extractor.languages.python.semantics.constants import truth
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.guards import is_for_checkers_only
from extractor.languages.python.semantics.methods import assigned_attributes
from extractor.languages.python.semantics.names import bindings_in, bindings_of
from extractor.languages.python.semantics.objects import PyClass, PyFunction, name_of
from extractor.languages.python.semantics.releases import is_about_releases
from extractor.languages.python.semantics.scopes import Budget, Place, PyModule, Scope
from extractor.languages.python.semantics.types import Instance
from extractor.languages.python.semantics.values import Outside, Value

Answer = bool | Literal["undecided"] | None
"""None for a condition that is about something else."""

_VERSIONS = re.compile(r"_*(get_)?version(_info|_tuple)?_*", re.IGNORECASE)
_MAY_HOLD_ONE = re.compile(r"(?i:version|distribution|signature|argspec)|(\A|\.)[A-Z_]{3,}\Z|\d")
_READS_A_SIGNATURE = re.compile(r"(inspect\.)?(signature|get(full)?argspec)")
_OF_THE_TARGET = re.compile(r"(sys\.(version_info|platform)|os\.name|six\.PY[23])(\.\w+)?")
_NEVER = Const(False)
_MOST_STEPS = 3


class VersionGuards:
    """Those of one function, or of the code outside functions."""

    def __init__(self, module: PyModule) -> None:
        self._module = module
        self._prelude: dict[str, Step] = {}
        """The local imports and assignments on which an answer may rest."""

    def note(self, step: Import | Assign, frame: Frame) -> None:
        if type(step) is Import:
            self._prelude[step.binds] = step
        elif type(step) is Assign and type(name := step.targets[0]) is str and "." not in name:
            is_first = self._prelude.pop(name, None) is None
            if is_first and step.value and self._is_about_one(step.value, frame):
                self._prelude[name] = step

    def answer(self, test: Expr, frame: Frame) -> Answer:
        if not self._is_about_one(test, frame):
            return None
        verdict = truth(self._place(frame).evaluate(test))
        return "undecided" if verdict is None else verdict

    def presence(self, test: Expr, frame: Frame) -> bool | None:
        """For a test of what another unit has, as `hasattr(shop, "pay")`, or of the target."""
        if frame.in_function:
            place, names = self._module.scope.end(), _names_in(test)
            may_be_for_checkers = "TYPE_CHECKING" in " ".join(names)
            if (may_be_for_checkers and is_for_checkers_only(test, place)) or test == _NEVER:
                return False
            if names and all(map(_OF_THE_TARGET.fullmatch, names)):
                return truth(place.evaluate(test))
        match test:
            case Operation(operator="not", operands=(operand,)):
                return None if (answer := self.presence(operand, frame)) is None else not answer
            case Call(callee="hasattr", arguments=(holder, Const(value=str(name)))):
                owner = frame.inference.as_receiver(frame.snapshot().evaluate(holder))
                if isinstance(owner, (PyModule, PyClass, Instance)):
                    symbol = frame.inference.member(owner, name, self._module)
                    is_foreign = symbol.id and not symbol.id.startswith(f"{self._module.unit}:")
                    is_lasting = symbol.kind != "attribute" or type(owner) is PyClass
                    is_lasting = is_lasting or _is_set_by_constructor(name, symbol.owner)
                    return True if is_foreign and is_lasting else None
            case str() if test not in frame.variables and test.isupper() and self._module.ledger:
                choices = bindings_of(test, place := self._module.scope.end())
                written = choices[0].value.expr if choices else None
                is_flag = len(place.scope.history.get(test, ())) > 1 or (
                    type(written) is Call and written.callee == "hasattr"
                )
                if is_flag and test not in self._module.ledger.global_names:
                    return value if type(value := place.evaluate(test)) is bool else None
        return None

    def _is_about_one(self, expr: Expr, frame: Frame) -> bool:
        for name in _names_in(expr):
            first = name.partition(".")[0]
            step = self._prelude.get(first)
            is_in_sight = step or first not in frame.variables
            if is_in_sight and (type(step) is Assign or _may_hold_one(name)):
                place = self._place(frame) if step else self._module.scope.end()
                if self._leads_to_one(name, place, _MOST_STEPS):
                    return True
        return False

    def _place(self, frame: Frame) -> Place:
        """Where the prelude has run, and all other local names are unknown."""
        module = self._module
        if not frame.in_function:
            return module.scope.end()
        scope = Scope("function", module, ("<locals>",), module.scope.end())
        steps = [Assign(0, (*frame.variables,), OPAQUE)] * bool(frame.variables)
        module.interpreter.execute(
            [*steps, *self._prelude.values()], Place(scope, 0, 0, budget=Budget())
        )
        return scope.end()

    def _leads_to_one(self, name: str, place: Place, steps: int) -> bool:
        if _READS_A_SIGNATURE.fullmatch(name):  # Code asks what a function takes in this release.
            return True
        holder, _, word = name.rpartition(".")
        owner = place.evaluate(holder) if holder else None
        if holder and type(owner) is not PyModule and type(owner) is not Outside:
            return self._leads_to_one(holder, place, steps)  # As `VERSION.major`.
        if self._is_a_library(owner) and (
            _VERSIONS.fullmatch(word) or is_about_releases(f"{name_of(owner)}.{word}")
        ):
            return True
        if type(owner) is Outside:
            return is_about_releases(f"{owner.name}.{word}") or (
                bool(steps) and self._leads_to_one(holder, place, steps - 1)
            )
        choices = (
            bindings_in(owner.run(), word) if type(owner) is PyModule else bindings_of(word, place)
        )
        for binding in choices[:1] if steps else ():
            step, at = binding.step, binding.place
            if type(step) is Import and step.name:
                source = at.interpreter.find(step.module, at.scope.module)
                if is_about_releases(f"{name_of(source)}.{step.name}") or (
                    self._is_a_library(source) and _VERSIONS.fullmatch(step.name)
                ):
                    return True
                if type(source) is PyModule:
                    return self._leads_to_one(step.name, source.run().end(), steps - 1)
            elif type(step) is Assign and step.value:
                return any(
                    self._leads_to_one(n, at, steps - 1)
                    for n in _names_in(step.value)
                    if _may_hold_one(n)
                )
            elif type(function := binding.value.get()) is PyFunction:
                inner = [
                    p for p in parts_of(function.steps or ()) if type(p) is str and _may_hold_one(p)
                ]
                return any(self._leads_to_one(each, at.scope.end(), steps - 1) for each in inner)
        return False

    def _is_a_library(self, module: Value) -> bool:
        if type(module) is Outside:
            return not self._module.interpreter.library.has_module(module.name)
        return type(module) is PyModule and module.unit != self._module.unit


def _is_set_by_constructor(name: str, owner: Value) -> bool:
    stores = assigned_attributes(owner).get(name, ()) if type(owner) is PyClass else ()
    return any(type(f.node) is Function and f.node.name == "__init__" for f, _ in stores)


@lru_cache(maxsize=8192)
def _may_hold_one(name: str) -> bool:
    return _MAY_HOLD_ONE.search(name) is not None


def _names_in(expr: Expr) -> list[str]:
    """Those that its value comes from through operators and calls."""
    names, parts = [], [expr]
    for part in parts:
        if type(part) is str:
            names.append(part)
        elif type(part) is Operation:
            parts += part.operands
        elif type(part) is Call:
            parts += (part.callee, *part.arguments)
        elif type(part) is Attribute:
            parts.append(part.owner)
    return names
