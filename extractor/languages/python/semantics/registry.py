"""Which classes get a card, and under which name.

A class is named by the binding that holds it in the end, in the scope where it was made. One that
has no such binding keeps a name of its own if that is free. Failing that, it has a card only if it
is an ancestor, as the named tuple in `class Spot(namedtuple("Spot", "x y"))` is: `Spot@1`.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from extractor.languages.python.ledger import (
    Call,
    ClassStatement,
    Comprehension,
    Const,
    Display,
    Function,
    Import,
    Lambda,
    Verbatim,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.calls import run_with_unknown_arguments
from extractor.languages.python.semantics.factories import may_give
from extractor.languages.python.semantics.names import bindings_in
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction, name_of
from extractor.languages.python.semantics.program import Program
from extractor.languages.python.semantics.scopes import (
    IN_A_LOOP,
    Binding,
    Place,
    PyModule,
    Scope,
    value_of,
)
from extractor.languages.python.semantics.values import outcomes
from extractor.model.cards import card_id
from extractor.model.tree import Inactive

ERROR_ROOT = ("builtins.BaseException",)
_NEVER_A_CLASS = (Const, Verbatim, Display, Comprehension, Lambda)


@dataclass(eq=False)
class Entry:
    """A class with a card."""

    cls: PyClass
    name: str
    id: str
    place: Place
    """Where it gets its name."""
    is_named: bool = True
    outer: "Entry | None" = None
    other_branches: list[Binding] = field(default_factory=list)
    """Other declarations of its name, on other branches."""

    @property
    def module(self) -> PyModule:
        return self.place.scope.module


@dataclass
class _Namespace:
    """A scope whose bindings can name classes."""

    scope: Scope
    prefix: str
    outer: Entry | None = None
    classes: dict[Binding, list[PyClass]] = field(default_factory=dict)
    """Its bindings that hold a class, on any branch."""


class Registry:
    def __init__(self, program: Program) -> None:
        self.program, self.library = program, program.library
        self.entries: dict[PyClass, Entry] = {}
        self.inactive: dict[PyModule, list[Inactive]] = defaultdict(list)
        self.classes_held: dict[Binding, list[PyClass]] = {}
        """For each binding that holds any."""
        self.dropped: dict[PyModule, list[PyClass]] = defaultdict(list)
        """Made by a call and bound to a name, which then went to something else."""
        self._taken: dict[tuple[str | None, str], Entry] = {}
        self._namespaces = [_Namespace(module.scope, module.name) for module in program.modules]
        self._prefixes: dict[Scope, str] = {}
        self._references: dict[Class, tuple[str, str]] = {}
        self._copies: Counter[tuple[str | None, str, str]] = Counter()
        self._functions_entered: set[int] = set()
        self._by_module: dict[PyModule, list[Entry]] = defaultdict(list)
        self._ids: set[str | None] = set()
        self.outside: dict[str, Class] = {}
        """The classes without a card that were referred to."""
        done = checked = 0
        while done < len(self._namespaces):
            start = done
            while done < len(self._namespaces):  # Each new class adds its body as an area.
                self._name_own(self._namespaces[done])
                done += 1
            for namespace in self._namespaces[start:done]:
                self._name_foreign(namespace)
            classes = list(self.entries)
            for cls in classes[checked:]:
                self._name_ancestors(cls)
            checked = len(classes)
        for namespace in self._namespaces:
            self._note_leftovers(namespace)

    def _name_own(self, namespace: _Namespace) -> None:
        scope, classes = namespace.scope, namespace.classes
        self._prefixes[scope] = namespace.prefix
        holders: set[str] = set()
        for binding in scope.log:
            step = binding.step
            if type(step) is Function:
                if scope.module.bodies.declares(step.body) and _may_run(binding):
                    self._look_into(step, binding.place, namespace)
            elif type(step) is not Import and (found := self._classes_in(binding, holders)):
                classes[binding] = self.classes_held[binding] = found
                holders.add(binding.name)
        own = [
            (binding, cls)
            for binding, found in classes.items()
            for cls in found
            if _creation_site(cls).scope is scope
            and binding in bindings_in(scope, scope.key(binding.name))
        ]
        own.sort(key=lambda pair: (pair[0].name != pair[1].name, not _is_made_by(*pair)))
        for binding, cls in own:
            self._enter(cls, namespace, binding.name, _creation_site(cls))
        # A class whose name is deleted or bound to something else, or that only a script has.
        for binding, found in reversed(classes.items()):
            for cls in found:
                if (
                    cls not in self.entries
                    and _may_run(binding)
                    and _is_made_by(binding, cls)
                    and (cls.statement or cls.name == binding.name)
                    and not _names_another(scope, binding.name, cls)
                ):
                    self._enter(cls, namespace, binding.name, binding.place)

    def _classes_in(self, binding: Binding, holders: set[str]) -> list[PyClass]:
        """`holders` are the names that held a class before: a call may hand that back."""
        expr = binding.value.expr
        # To work out a version may take reading a large library.
        if type(expr) in _NEVER_A_CLASS or binding.name == "__version__":
            return []
        is_new = binding.name not in holders
        if type(expr) is Call and is_new and not may_give(expr, binding.place):
            return []
        found = [value for value in outcomes(binding.value.get()) if type(value) is PyClass]
        # A loop over unknown names makes many classes. Its variable is the name of none.
        return [cls for cls in found if cls.name or IN_A_LOOP not in binding.place.branch.guard]

    def _look_into(self, function: Function, place: Place, namespace: _Namespace) -> None:
        """Once, though it may be a method of many classes from one factory."""
        if id(function) not in self._functions_entered and (
            scope := run_with_unknown_arguments(PyFunction(function, place))
        ):
            self._functions_entered.add(id(function))
            self._namespaces.append(
                _Namespace(scope, f"{namespace.prefix}.{function.name}.<locals>")
            )

    def _name_foreign(self, namespace: _Namespace) -> None:
        """Such as a class that another module made and kept in a table."""
        for binding, found in namespace.classes.items():
            for cls in found:
                if cls in self.entries or namespace.scope.kind == "function":
                    continue
                created, is_made = _creation_site(cls), not cls.statement or cls.place.scope.caller
                is_final = binding in namespace.scope.at(namespace.scope.key(binding.name))
                if is_made and is_final and created.scope.module.file and created.branch.is_live:
                    self._enter(cls, namespace, binding.name, binding.place)
                    created.scope.module.note_influence(namespace.scope.module)

    def _name_ancestors(self, cls: PyClass) -> None:
        metaclass = ancestry.metaclass(cls)
        for parent in (*ancestry.bases(cls), *([metaclass] if metaclass else ())):
            if isinstance(parent, PyClass) and parent not in self.entries:
                place = _creation_site(parent)
                if place.scope.module.file:
                    outer = ".".join((place.scope.module.name, *place.scope.path))
                    namespace = _Namespace(place.scope, self._prefixes.get(place.scope, outer))
                    self._enter(parent, namespace, parent.path[-1], place, is_named=False)
                    place.scope.module.note_influence(self.entries[cls].module)

    def _enter(
        self,
        cls: PyClass,
        namespace: _Namespace,
        short: str,
        place: Place,
        *,
        is_named: bool = True,
    ) -> None:
        if cls in self.entries:
            return
        unit, scope = place.scope.module.unit, namespace.scope
        name, copy = f"{namespace.prefix}.{short}", 0
        if is_named and (unit, name) in self._taken:
            if self._taken[unit, name].place.scope is scope:
                return
            is_named = False  # As in two functions of one name.
        while (unit, name) in self._taken or (
            not is_named and not copy and _is_bound(scope, short)
        ):
            self._copies[unit, namespace.prefix, short] += 1
            copy = self._copies[unit, namespace.prefix, short]
            name = f"{namespace.prefix}.{short}@{copy}"
        entry = self.entries[cls] = self._taken[unit, name] = Entry(
            cls, name, card_id(unit or "", name), place, is_named, namespace.outer
        )
        self._by_module[entry.module].append(entry)
        self._ids.add(entry.id)
        self._namespaces.append(_Namespace(cls.body(), name, entry))

    def _note_leftovers(self, namespace: _Namespace) -> None:
        """Each class statement that has no card is a variant of one that has, or inactive."""
        module = namespace.scope.module
        for binding, found in namespace.classes.items():
            branch = binding.place.branch
            if binding.declared in self.entries:
                continue
            winner = self._taken.get((module.unit, f"{namespace.prefix}.{binding.name}"))
            if winner and branch.guard and branch != winner.place.branch:
                if any(cls not in self.entries for cls in found):
                    winner.other_branches.append(binding)
            elif isinstance(binding.step, ClassStatement) and module.file:
                guard = branch.guard if not branch.is_live else "its name is bound again"
                name = f"{namespace.prefix}.{binding.name}"
                self.inactive[module].append(Inactive(name, binding.place.line, guard))
            elif branch.is_live:
                made = [cls for cls in found if _is_made_by(binding, cls)]
                self.dropped[module] += [cls for cls in made if cls not in self.entries]

    def entries_in(self, module: PyModule) -> list[Entry]:
        return self._by_module[module]

    def is_class(self, known_as: str | None) -> bool:
        return known_as in self._ids

    def refer(self, cls: Class) -> tuple[str, str]:
        """The name and id by which the model knows a class."""
        if cls not in self._references:
            if isinstance(cls, PyClass) and (entry := self.entries.get(cls)):
                self._references[cls] = (entry.name, entry.id)
            else:
                self._references[cls] = (name_of(cls), name_of(cls))
                self.outside[name_of(cls)] = cls
        return self._references[cls]


def _names_another(scope: Scope, name: str, cls: PyClass) -> bool:
    choices = bindings_in(scope, scope.key(name))
    values = outcomes(value_of(choices)) if choices else []
    return cls not in values and any(isinstance(value, PyClass) for value in values)


def _may_run(binding: Binding) -> bool:
    """When a function is called, the flags that its conditions read may have changed."""
    branch = binding.place.branch
    return branch.is_live or (branch.state == "dead" and binding.place.scope.kind == "function")


def _creation_site(cls: PyClass) -> Place:
    """The statement whose run made it, outside any function that it called."""
    return cls.place.callers()[-1]


def _is_made_by(binding: Binding, cls: PyClass) -> bool:
    created = _creation_site(cls)
    return created.scope is binding.place.scope and created.line == binding.place.line


def _is_bound(scope: Scope, name: str) -> bool:
    return bool(scope.at(scope.key(name)))
