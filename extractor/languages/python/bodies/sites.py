"""Write down what the pass finds in one file, as the model's records."""

from typing import Literal, NamedTuple

from msgspec import Struct

from extractor.languages.python import ledger
from extractor.languages.python.bodies.symbols import Symbol
from extractor.languages.python.bodies.types import Callee, Instance, Subclass, Super, Type
from extractor.languages.python.resolving.objects import PyClass, name_of
from extractor.languages.python.resolving.registry import Registry
from extractor.languages.python.resolving.scopes import PyModule, Scope
from extractor.model.cards import Use, UseKind
from extractor.model.sites import Access, Call, MissingName, UnresolvedCall

How = Literal["import", "attribute", "string"]


class NamedCallee(Struct, frozen=True):
    """What is called by a global or imported name, and may turn out to make a class."""

    name: str
    scope: Scope
    in_function: bool
    local_import: ledger.Import | None


class DynamicImport(NamedTuple):
    module: str
    line: int
    in_function: bool
    guarded: bool


class Sites:
    """The fields from `user` to `expected` say where the walk is."""

    def __init__(self, module: PyModule, registry: Registry) -> None:
        assert module.file
        self.path, self._registry = module.file.path, registry
        self.calls: list[Call] = []
        self.outside_calls: list[Call] = []
        self.unresolved_calls: list[UnresolvedCall] = []
        self.accesses: list[Access] = []
        self.missing: list[MissingName] = []
        self.named_calls: list[tuple[int, NamedCallee]] = []
        """Each with the line of its statement."""
        self.dynamic_imports: list[DynamicImport] = []
        self.mentioned: set[str] = set()
        """Names that may mean something of the workspace, though that could not be decided."""
        self.assigned: set[str] = set()
        """Attributes that are assigned from outside their class or module."""
        self.probed: set[str] = set()
        """Names that `hasattr` or `getattr` asks for."""
        self.uses: list[Use] = []
        self.user, self.via = module.name, ""
        self.user_id: str | None = None
        self.own_class: PyClass | None = None
        self.statement_line = self.line = 0
        self.expected: frozenset[str] = frozenset()
        """The errors that the code is ready for here."""
        self.retried: frozenset[str] = frozenset()
        """Within `except TypeError`, the ids of what its `try` called."""
        self.awaited: ledger.Expr | None = None
        """The operand of the innermost `await` around the expression at hand."""

    def use(self, kind: UseKind, symbol: Symbol, via: str = "") -> None:
        self.uses.append(
            Use(kind, symbol.name, symbol.id, via or self.via, self.path, self.statement_line)
        )

    def access(self, symbol: Symbol, assigns: bool = False) -> None:
        if symbol.id and (symbol.owner is not self.own_class or symbol.kind != "attribute"):
            self.accesses.append(
                Access(
                    self.user, symbol.name, self.path, self.line, self.user_id, symbol.id, assigns
                )
            )

    def miss(
        self,
        symbol: Symbol,
        how: How,
        receiver: Type = None,
        *,
        certain: bool = True,
        one_of_several: bool = False,
    ) -> None:
        owner = symbol.owner
        entry = self._registry.entries.get(owner) if isinstance(owner, PyClass) else None
        error = "ImportError" if how == "import" else "AttributeError"
        tolerated = one_of_several or error in self.expected
        self.missing.append(
            MissingName(
                self.user,
                entry.name if entry else name_of(owner),
                symbol.name,
                self.path,
                self.line,
                how,
                entry.id if entry else None,
                certain and symbol.certain and not tolerated,
                type(receiver) is Super or may_be_of_a_subclass(receiver),
                tolerated,
            )
        )

    def call(self, called: Callee, call: ledger.Call, virtual: bool, certain: bool) -> None:
        positional = len(call.arguments)
        unpacks: tuple[Literal["*", "**"], ...] = ()
        keywords: tuple[str, ...] = ()
        for argument in call.arguments:
            if type(argument) is ledger.Operation and argument.operator == "*x":
                positional, unpacks = positional - 1, ("*",)
        if call.keywords:
            keywords = tuple([each.name for each in call.keywords if each.name])
            unpacks += ("**",) if len(keywords) < len(call.keywords) else ()
        cls = getattr(called.receiver, "cls", None) if virtual and called.id else None
        receiver = self._registry.entries.get(cls) if type(cls) is PyClass else None
        (self.calls if called.id else self.outside_calls).append(
            Call(
                self.user,
                called.name,
                self.path,
                call.line,
                self.user_id,
                called.id or called.name,
                positional,
                keywords,
                unpacks,
                called.bound,
                virtual,
                certain and "TypeError" not in self.expected and called.id not in self.retried,
                receiver.id if receiver else None,
                self.awaited is call,
            )
        )

    def unresolved(self, name: str, call: ledger.Call) -> None:
        self.unresolved_calls.append(UnresolvedCall(self.user, name, self.path, call.line))


def may_be_of_a_subclass(receiver: Type) -> bool:
    return type(receiver) is Subclass or (type(receiver) is Instance and not receiver.exact)
