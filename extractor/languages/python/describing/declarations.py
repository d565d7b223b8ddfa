"""The value trees of one file, for frameworks.

Each assignment is a new version of its variable, so `urlpatterns += more` is the sum of the version
before and `more`. An assignment on a branch is either that version or the new value.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from extractor.languages.python import ledger
from extractor.languages.python.describing.value_trees import Namespace, ValueTrees
from extractor.languages.python.semantics.bodies import steps_of
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.semantics.symbols import Symbols
from extractor.model.cards import card_id
from extractor.model.declarations import (
    Call,
    ClassDeclaration,
    Declarations,
    Dynamic,
    Either,
    FunctionDeclaration,
    ItemOf,
    Items,
    Name,
    PackedDeclarations,
    Sum,
    Value,
    Variable,
    last_word,
)

_PLAIN_DECORATORS = frozenset(
    ["property", "cached_property", "staticmethod", "classmethod", "abstractmethod", "overload"]
)


def declarations_of(
    module: PyModule, symbols: Symbols, watched: Collection[str]
) -> PackedDeclarations:
    """The body of a function is read only if it makes a call whose last word is `watched`."""
    assert module.file and module.ledger
    reader = _Reader(module, symbols, watched)
    reader.walk(module.ledger.body, _Scope(Namespace(module.name), reader.found.calls))
    return PackedDeclarations.of(module.file.path, reader.trees.words, reader.found)


@dataclass(slots=True)
class _Scope:
    names: Namespace
    calls: list[Call]
    attributes: dict[str, Variable] | None = None
    """Only a class has them."""
    extends_watched: bool = False
    """Then its constructor makes a watched call, through `super()`."""
    returned: list[Value] = field(default_factory=list)


class _Reader:
    def __init__(self, module: PyModule, symbols: Symbols, watched: Collection[str]) -> None:
        self._module, self._watched = module, watched
        self.trees = ValueTrees(module, symbols)
        self.found = Declarations({}, {}, {}, [])
        self._path = self.trees.path

    def walk(self, steps: Sequence[ledger.Step], scope: _Scope, *, branch: bool = False) -> None:
        idle = self._module.idle_lines
        for step in steps:
            if type(step) is ledger.Function:
                if step.line not in idle:
                    self._function(step, scope)
            elif type(step) is ledger.Import:
                if scope.names.outer:
                    scope.names.imports[step.binds] = step
                scope.names.bound.pop(step.binds, None)
            elif step.line in idle:
                continue
            elif type(step) is ledger.Assign:
                self._assignment(step, scope, branch=branch)
            elif type(step) is ledger.ClassStatement:
                self._class(step, scope)
            elif type(step) is ledger.ExpressionStatement:
                if type(step.value) is ledger.Call:
                    self._call(step.value, scope)
            elif type(step) is ledger.Exit:
                if step.keyword == "return" and step.value is not None:
                    scope.returned.append(self.trees.of(step.value, scope.names))
            else:
                if type(step) is ledger.Loop:
                    self._loop_variables(step, scope)
                for block in ledger.blocks_of(step):
                    self.walk(block, scope, branch=True)

    def _assignment(self, step: ledger.Assign, scope: _Scope, *, branch: bool) -> None:
        names = scope.names
        if step.targets == ("operations",) and names.prefix.endswith(".Migration"):
            return  # A large part of many applications, and only their history.
        value = None if step.value is None else self.trees.of(step.value, names)
        annotation = None if step.annotation is None else self.trees.of(step.annotation, names)
        for target in step.targets:
            if type(target) is not str:
                for name in ledger.target_names(target):
                    self._bind(name, step.line, Dynamic(name), scope)
            elif "." not in target or target.startswith("self."):
                earlier = names.bound.get(target) if branch else None
                held = Either((earlier, value)) if earlier else value
                self._bind(target, step.line, held, scope, annotation)

    def _bind(
        self, name: str, line: int, value: Value, scope: _Scope, annotation: Value = None
    ) -> None:
        full = f"{scope.names.prefix}.{name}"
        variable = Variable(name, self._path, line, value, annotation)
        versions = self.found.variables.setdefault(full, [])
        versions.append(variable)
        scope.names.bound[name] = Name(full, self._id(full), self._path, len(versions))
        if scope.attributes is not None:
            scope.attributes[name] = variable
        elif not scope.names.outer:
            self.trees.words.add(name)

    def _loop_variables(self, loop: ledger.Loop, scope: _Scope) -> None:
        for name in ledger.target_names(loop.target):
            source = self.trees.of(loop.source, scope.names) if name == loop.target else None
            self._bind(name, loop.line, ItemOf(source) if source else Dynamic(name), scope)

    def _call(self, written: ledger.Call, scope: _Scope) -> None:
        call = self.trees.of(written, scope.names)
        if not isinstance(call, Call):
            return
        owner, _, word = written.callee.rpartition(".") if type(written.callee) is str else "   "
        if word in ("append", "insert", "extend") and owner in scope.names.bound and call.arguments:
            added = call.arguments[-1] if word == "extend" else Items(call.arguments[-1:])
            self._bind(owner, call.line, Sum((scope.names.bound[owner], added)), scope)
        scope.calls.append(call)

    def _class(self, step: ledger.ClassStatement, scope: _Scope) -> None:
        around, trees = scope.names, self.trees
        name = f"{around.prefix}.{step.name}"
        attributes: dict[str, Variable] = {}
        bases = tuple([trees.of(base, around) for base in step.bases])
        extends_watched = any(last_word(base) in self._watched for base in bases)
        inner = _Scope(Namespace(name, around), [], attributes, extends_watched)
        self.walk(step.body, inner)
        self.found.classes[name] = ClassDeclaration(
            bases,
            {each.name or "**": trees.of(each.value, around) for each in step.keywords},
            self._decorators(step.decorators, around),
            attributes,
            tuple(inner.calls),
        )
        self._define(step.name, around)

    def _function(self, step: ledger.Function, scope: _Scope) -> None:
        around, body = scope.names, self._module.bodies.of(step)
        is_watched = step.name == "__init__" and scope.extends_watched
        is_marked = False
        for each in (*body.callees, *step.decorators):
            if type(each) is str and each.rpartition(".")[2] in self._watched:
                is_watched = True
        for each in step.decorators:
            is_marked |= type(each) is not str or each not in _PLAIN_DECORATORS
        for parameter in step.parameters:
            is_marked |= type(parameter.default) is ledger.Call  # Such as `Depends(...)`.
        if is_watched or is_marked:
            self._declare(step, scope, is_watched=is_watched)
        if around.outer or step.name in around.bound:
            self._define(step.name, around)

    def _declare(self, step: ledger.Function, scope: _Scope, *, is_watched: bool) -> None:
        around, body = scope.names, self._module.bodies.of(step)
        name = f"{around.prefix}.{step.name}"
        decorators = self._decorators(step.decorators, around)
        parameters = tuple([self._parameter(p, step.line, around) for p in step.parameters])
        outer = around.outer if scope.attributes is not None else around
        inner = _Scope(Namespace(f"{name}.<locals>", outer), self.found.calls)
        if is_watched:
            for each in parameters:
                self._bind(each.name, step.line, Dynamic(each.name), inner, each.annotation)
            if scope.attributes is not None and body.takes_instance and parameters:
                own = Name(around.prefix, self._id(around.prefix), self._path)
                self._bind(parameters[0].name, step.line, own, inner)
            self.walk(steps_of(body), inner)
        # Handlers often share a name such as `_`.
        key = f"{name}@{step.line}" if name in self.found.functions else name
        self.found.functions[key] = FunctionDeclaration(
            name,
            self._id(name),
            self._path,
            step.line,
            decorators,
            parameters,
            step.summary,
            tuple(inner.returned),
        )

    def _define(self, name: str, names: Namespace) -> None:
        full = f"{names.prefix}.{name}"
        self.found.variables.pop(full, None)
        names.bound[name] = Name(full, self._id(full), self._path)

    def _decorators(self, written: Sequence[ledger.Expr], names: Namespace) -> tuple[Value, ...]:
        decorators = tuple([self.trees.of(each, names) for each in written])
        self.trees.words.update(map(last_word, decorators))
        return decorators

    def _parameter(self, parameter: ledger.Parameter, line: int, names: Namespace) -> Variable:
        default, annotation = (
            None if each is None else self.trees.of(each, names)
            for each in (parameter.default, parameter.annotation)
        )
        return Variable(parameter.name, self._path, line, default, annotation)

    def _id(self, name: str) -> str:
        return card_id(self._module.unit or "", name)
