"""Walk each function and class of a module, and say whose each use and call is."""

from collections.abc import Sequence
from functools import cached_property

from extractor.languages.python.bodies.expressions import Frame
from extractor.languages.python.bodies.inference import Inference
from extractor.languages.python.bodies.sites import Sites
from extractor.languages.python.bodies.statements import Block, words_in
from extractor.languages.python.bodies.types import (
    SELF,
    Callee,
    Candidates,
    Super,
    Type,
    instance_of,
)
from extractor.languages.python.ledger import (
    ClassStatement,
    Function,
    Operation,
    TypeParameter,
)
from extractor.languages.python.resolving.bodies import steps_of
from extractor.languages.python.resolving.methods import methods_of
from extractor.languages.python.resolving.modifiers import defined
from extractor.languages.python.resolving.objects import PyClass, PyFunction
from extractor.languages.python.resolving.registry import Entry
from extractor.languages.python.resolving.scopes import PyModule
from extractor.model.cards import Use, card_id


class ModuleWalk:
    """`sites` has all that the module's own text holds."""

    def __init__(self, module: PyModule, inference: Inference) -> None:
        self._module, self._inference = module, inference
        self._registry = inference.symbols.registry
        self.sites = Sites(module, self._registry)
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
        Block(Frame(self._inference, self.sites, scope), scope, self._enter).walk(
            self._module.ledger.body
        )
        return tuple(dict.fromkeys(self.sites.uses))

    def uses_of_class(self, entry: Entry) -> tuple[Use, ...]:
        cls, sites = entry.cls, self.sites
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
                    sites = self._walk_of(place.scope.module).sites
                    sites.statement_line = place.line
                    Block(
                        Frame(self._inference, sites, place.scope), place.scope, self._enter
                    ).annotate(expr, "holds", name)
                    uses += sites.uses
        return tuple(dict.fromkeys([use for use in uses if use.id != entry.id]))

    def _walk_of(self, module: PyModule) -> "ModuleWalk":
        """One whose calls are thrown away, as they are on record where they are written."""
        walk = ModuleWalk(module, self._inference)
        self.other_paths.add(walk.sites.path)
        return walk

    def _class_statement(self, entry: Entry, statement: ClassStatement) -> list[Use]:
        cls, sites = entry.cls, self.sites
        sites.uses, sites.own_class = [], cls
        around = cls.place.scope
        outer_user = self._become(entry.name, entry.id, "")
        sites.statement_line = sites.line = statement.line
        heading = Block(Frame(self._inference, sites, around), around, self._enter)
        self._heading(statement, heading)
        scope = cls.body()
        frame = Frame(self._inference, sites, scope.outer.scope if scope.outer else scope)
        Block(frame, scope, self._enter, heading.hidden).walk(statement.body)
        self._become(*outer_user)
        sites.own_class = None
        return sites.uses

    def _heading(self, statement: ClassStatement, block: Block) -> None:
        frame, sites = block.frame, self.sites
        if statement.type_parameters:
            self._type_parameters(statement.type_parameters, block)
        for expr in (*statement.decorators, *[keyword.value for keyword in statement.keywords]):
            frame.type_of(expr)
        for base in statement.bases:
            if isinstance(base, Operation) and base.operator == "[]":
                block.annotate(base.operands[1], "refers")
                base = base.operands[0]
            start = len(sites.uses)
            frame.type_of(base)
            if isinstance(base, str):  # To inherit from a class is no use of it.
                named = sites.uses[start:]
                sites.uses[start:] = [use for use in named if not self._registry.is_class(use.id)]

    def _borrowed(self, function: PyFunction, node: Function, name: str) -> list[Use]:
        """The uses of a function that a class takes as a method from elsewhere."""
        scope = function.place.scope
        around = scope.outer.scope if scope.kind == "class" and scope.outer else scope
        self.sites.via = name
        self._function(
            node, Block(Frame(self._inference, self.sites, around), scope, self._enter), None
        )
        return self.sites.uses

    def _enter(self, step: Function | ClassStatement, block: Block) -> Type:
        """Returns what the statement binds to its name."""
        sites = self.sites
        if type(step) is ClassStatement:
            entry = self._written_here.get(step.line)
            if entry is None:
                sites.mentioned.update(words_in(step, self._module))
            return entry.cls if entry else None
        if block.frame.in_function:
            self._function(step, block, None)
            name = f"{sites.user}.<locals>.{step.name}"
            inner = Callee(
                name, card_id(self._module.unit or "", name), PyFunction(step, block.home.end())
            )
            return Candidates((inner,)) if step.decorators else inner
        key, cls = block.home.key(step.name), sites.own_class
        name = f"{sites.user}.{key}"
        known_as = f"{sites.user_id}.{key}" if cls else card_id(self._module.unit or "", name)
        outer_user = self._become(name, known_as, key)
        self._function(step, block, cls)
        self._become(*outer_user)
        return None

    def _function(self, node: Function, around: Block, cls: PyClass | None) -> None:
        body, outer = around.home.module.bodies.of(node), around.frame
        for decorator in node.decorators:
            outer.type_of(decorator)
        for parameter in node.parameters:
            if parameter.default is not None:
                outer.type_of(parameter.default)
        if outer.in_function:
            frame = outer.inner(body.local_names)
        else:
            frame = Frame(self._inference, self.sites, outer.scope)
            frame.variables = dict.fromkeys(body.local_names)
        frame.in_function = True
        block = Block(frame, around.home, self._enter, around.hidden)
        if node.type_parameters:
            self._type_parameters(node.type_parameters, block)
        self.sites.statement_line = self.sites.line = node.line
        for parameter in node.parameters:
            if parameter.annotation is not None:
                declared = block.annotate(parameter.annotation, "takes")
                if parameter.kind[:1] != "*":
                    block.annotations[parameter.name] = parameter.annotation
                    declared = instance_of(cls) if declared is SELF else declared
                    frame.variables[parameter.name] = block.declared[parameter.name] = declared
        if node.returns is not None:
            block.annotate(node.returns, "returns")
        if cls and node.parameters and node.parameters[0].kind in ("", "/"):
            function = defined(node, around.home.end())
            if receiver := self._inference.receiver_of(function, cls):
                block.own = node.parameters[0].name
                frame.variables[block.own] = receiver
                frame.super = Super(cls, receiver)
        block.home = outer.scope
        expected, self.sites.expected = self.sites.expected, frozenset()
        block.walk(steps_of(body))
        self.sites.expected = expected

    def _type_parameters(self, parameters: Sequence[TypeParameter], block: Block) -> None:
        block.hidden = block.hidden.union([each.name for each in parameters])
        for each in parameters:
            for expr in filter(None, (each.bound, each.default)):
                block.annotate(expr, "refers")

    def _become(self, name: str, known_as: str | None, via: str) -> tuple[str, str | None, str]:
        """Record what follows for this user. Returns the one before."""
        sites = self.sites
        before = sites.user, sites.user_id, sites.via
        sites.user, sites.user_id, sites.via = name, known_as, via
        return before
