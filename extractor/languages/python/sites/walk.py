"""Walk each function and class of a module, and say whose each use and call is."""

from collections.abc import Sequence
from functools import cached_property

from extractor.languages.python.ledger import (
    ClassStatement,
    Function,
    Operation,
    TypeParameter,
)
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.inferring.knowledge import globals_of
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.objects import PyFunction
from extractor.languages.python.semantics.registry import Entry
from extractor.languages.python.semantics.scopes import PyModule, Scope
from extractor.languages.python.semantics.types import Callee, possibly
from extractor.languages.python.semantics.values import UNKNOWN, Value
from extractor.languages.python.sites.recorder import Recorder
from extractor.languages.python.sites.skimming import Skimmer
from extractor.languages.python.sites.statements import Block, words_in
from extractor.model.cards import Use, card_id


class ModuleWalk:
    """`sites` has all that the module's own text holds."""

    def __init__(self, module: PyModule, inference: Inference, skimmer: Skimmer) -> None:
        self._module, self._inference, self._skimmer = module, inference, skimmer
        self._registry = inference.symbols.registry
        self.sites = Recorder(module, inference)
        self.other_paths: set[str] = set()
        """The files that hold the text of its classes, or of their methods."""

    @cached_property
    def _written_here(self) -> dict[int, Entry]:
        """The cards of its class statements, by line."""
        entries = self._registry.entries_in(self._module)
        return {
            e.cls.statement.line: e
            for e in entries
            if e.cls.statement and not e.cls.place.scope.caller
        }

    def uses_of_module(self) -> tuple[Use, ...]:
        assert self._module.ledger
        scope = self._module.scope
        self.sites.uses = []
        steps = self._skimmer.steps_of_note(self._module.ledger.body, self._module, None)
        self._block(scope).walk(steps)
        return tuple(dict.fromkeys(self.sites.uses))

    def uses_of_class(self, entry: Entry) -> tuple[Use, ...]:
        cls = entry.cls
        uses: list[Use] = []
        home = cls.place.scope.module
        if cls.statement and home.file:
            # The text of a factory is its own module's, however many classes come from it.
            is_own = self._written_here.get(cls.statement.line) is entry
            walk = self if is_own else self._walk_of(home)
            uses += walk._class_statement(entry, cls.statement)
        for name, function in methods_of(cls).items():
            written_in = function.place.scope
            if (
                written_in is not cls.body()
                and isinstance(function.node, Function)
                and written_in.module.file
            ):
                uses += self._walk_of(written_in.module)._borrowed(function, function.node, name)
        if cls.statement is None:
            for name, (expr, place) in cls.body().annotations.items():
                if expr is not None and place.scope.module.file:
                    walk = self._walk_of(place.scope.module)
                    walk.sites.statement_line = place.line
                    walk._block(place.scope).annotate(expr, "holds", name)
                    uses += walk.sites.uses
        return tuple(dict.fromkeys([use for use in uses if use.id != entry.id]))

    def _block(self, scope: Scope, names_from: Scope | None = None) -> Block:
        return Block(self._inference, self.sites, self._skimmer, scope, self._enter, names_from)

    def _walk_of(self, module: PyModule) -> "ModuleWalk":
        """One whose calls are thrown away, as they are on record where they are written."""
        walk = ModuleWalk(module, self._inference, self._skimmer)
        self.other_paths.add(walk.sites.path)
        return walk

    def _class_statement(self, entry: Entry, statement: ClassStatement) -> list[Use]:
        cls, sites = entry.cls, self.sites
        sites.uses, sites.own_class = [], cls
        around = cls.place.scope
        outer_user = self._become(entry.name, entry.id, "")
        sites.statement_line = statement.line
        self._heading(statement, self._block(around))
        if steps := self._skimmer.steps_of_note(statement.body, self._module, cls):
            self._block(cls.body(), globals_of(cls.body())).walk(steps)
        self._become(*outer_user)
        sites.own_class = None
        return sites.uses

    def _heading(self, statement: ClassStatement, block: Block) -> None:
        frame, sites = block.frame, self.sites
        self._type_parameters(statement.type_parameters, block)
        for expr in (*statement.decorators, *[keyword.value for keyword in statement.keywords]):
            frame.visit(expr)
        for base in statement.bases:
            if isinstance(base, Operation) and base.operator == "[]":
                block.annotate(base.operands[1], "refers")
                base = base.operands[0]
            start = len(sites.uses)
            frame.visit(base)
            if isinstance(base, str):  # To inherit from a class is no use of it.
                named = sites.uses[start:]
                sites.uses[start:] = [use for use in named if not self._registry.is_class(use.id)]

    def _borrowed(self, function: PyFunction, node: Function, name: str) -> list[Use]:
        """The uses of a function that a class takes as a method from elsewhere."""
        scope = function.place.scope
        self.sites.via = name
        self._function(node, self._block(scope, globals_of(scope)))
        return self.sites.uses

    def _enter(self, step: Function | ClassStatement, block: Block) -> Value:
        """Returns what the statement binds to its name."""
        sites = self.sites
        if type(step) is ClassStatement:
            entry = self._written_here.get(step.line)
            if entry is None:
                sites.mentioned.update(words_in(step, self._module))
            return entry.cls if entry else UNKNOWN
        if block.frame.in_function:
            inner = block.inner_function(step)
            self._function(step, block, inner)
            return possibly(inner) if step.decorators else inner
        key, cls = block.home.key(step.name), sites.own_class
        name = f"{sites.user}.{key}"
        known_as = f"{sites.user_id}.{key}" if cls else card_id(self._module.unit or "", name)
        outer_user = self._become(name, known_as, key)
        own = Callee(name, known_as, PyFunction(step, block.home.end()))
        self._function(step, block, own if step.decorators and not cls else None)
        self._become(*outer_user)
        return own if cls and not step.decorators else possibly(own) if cls else UNKNOWN

    def _function(self, node: Function, around: Block, own: Callee | None = None) -> None:
        callees = self._skimmer.callees_of_note(node, self._module, self.sites.own_class)
        if callees is not None and not callees:
            return
        if own and node.decorators:
            self.sites.dispatches.note_decorator(node.decorators[-1], own, node.line, around.frame)
        for expr in (*node.decorators, *[each.default for each in node.parameters]):
            if expr is not None:
                around.visit(expr)
        block, sites = around.copy(), self.sites
        block.annotations, block.callees_of_note = {}, callees
        if node.type_parameters:
            self._type_parameters(node.type_parameters, block)
        sites.statement_line = node.line
        for parameter in node.parameters:
            if parameter.annotation is not None:
                block.annotate(parameter.annotation, "takes", is_plain=not node.is_quoted)
                if parameter.kind[:1] != "*":
                    block.annotations[parameter.name] = parameter.annotation
        if node.returns is not None:
            block.annotate(node.returns, "returns", is_plain=not node.is_quoted)
        block.enter(node)
        if block.callees_of_note:  # To infer these takes long, and makes no call certain.
            plain = [p.name for p in node.parameters if not p.annotation and p.name != block.own]
            block.frame.variables |= dict.fromkeys(plain, UNKNOWN)
        expected, sites.expected = sites.expected, frozenset()
        block.run(node)
        sites.expected = expected

    def _type_parameters(self, parameters: Sequence[TypeParameter], block: Block) -> None:
        block.hidden |= {each.name for each in parameters}
        for each in parameters:
            for expr in filter(None, (each.bound, each.default)):
                block.annotate(expr, "refers")

    def _become(self, name: str, known_as: str | None, via: str) -> tuple[str, str | None, str]:
        """Record what follows for this user. Returns the one before."""
        sites = self.sites
        before = sites.user, sites.user_id, sites.via
        sites.user, sites.user_id, sites.via = name, known_as, via
        return before
