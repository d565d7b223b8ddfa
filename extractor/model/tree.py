"""The model of a whole source tree. Paths are relative to the workspace, with forward slashes."""

from typing import Literal

from msgspec import Struct

from extractor.model.cards import Card, Evidence, OutsideClass, Use
from extractor.model.definitions import Constant, Function
from extractor.model.dispatch import Listener, Send
from extractor.model.handlers import Handler, Registration
from extractor.model.pins import Distribution
from extractor.model.sites import Access, Call, MissingName, UnresolvedCall, UntypedParameter

SCHEMA = 1

GapKind = Literal[
    "unreadable",
    "lost-statement",
    "no-card",
    "ancestry",
    "members",
    "packaging",
    "framework",
    "loader",
]
Outcome = Literal["unknown", "partial", "modelled", "no_classes"]


class Gap(Struct, frozen=True, order=True):
    """Something that could not be known.

    `unreadable`: the file, or a part that could hide a class. `lost-statement`: a part that could
    not. `no-card`: a class-making site. `ancestry`: a base, or the order of bases. `members`: some
    fields or methods. `packaging`: something that a project file declares. `framework`: a part of a
    table or a route. `loader`: what is imported by a computed name.

    Pages print the reason, so it holds no line number.
    """

    path: str
    line: int
    reason: str
    kind: GapKind
    in_function: bool = False
    """True for a class-making site that runs only when a function does."""


class Import(Struct, frozen=True):
    """One import. `path` is the imported file, if the workspace has it."""

    name: str
    path: str | None
    line: int
    type_only: bool = False
    in_function: bool = False
    members: tuple[str, ...] = ()
    """Names taken from it that it is not known to bind: each may be a submodule."""
    names: tuple[str, ...] = ()
    """All names that it takes from the module."""
    guarded: bool = False
    """True if the code is ready for it to fail, or runs it only on some condition."""
    dynamic: bool = False
    """True for a call such as `importlib.import_module("shop.web")`."""


class Inactive(Struct, frozen=True):
    """A class statement that has no card because it does not run on the target."""

    name: str
    line: int
    guard: str


class Module(Struct, frozen=True, kw_only=True):
    """One source file that could be read. Its path identifies it."""

    name: str
    unit: str
    language: str
    path: str
    package: str
    """The group that it is documented in. A package's own module has `package == name`."""
    loose: bool = False
    """True for an example or a script beside the packages that projects install. It is read and
    judged, but is no part of the design: it has no public name, and makes no dependency."""
    summary: str = ""
    doc: str = ""
    """The whole docstring, kept for packages only."""
    functions: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Every name that it binds at the top level, imported ones too."""
    names_complete: bool = True
    """False if it may have more names, such as through a star import."""
    guarded_names: tuple[str, ...] = ()
    """Those among `names` that only some branches bind."""
    exports: dict[str, str] = {}
    """For each name that stands for something defined under another, the id of that."""
    reexports: tuple[str, ...] = ()
    """Those among `exports` that are meant for others to import."""
    outside_reexports: tuple[str, ...] = ()
    """The names that it imports from outside the workspace as `X as X`, and so offers."""
    listed: tuple[str, ...] | None = None
    """Its `__all__`, as far as that is known."""
    served: dict[str, str | None] = {}
    """The names that its `__getattr__` is known to serve, each with its notice of deprecation."""
    deprecated: str | None = None
    """The notice of a warning that it gives whenever it is imported."""
    parents: tuple[str, ...] = ()
    """The files that load before it because they enclose it."""
    imports: tuple[Import, ...] = ()
    uses: tuple[Use, ...] = ()
    mentions: tuple[str, ...] = ()
    """Words that may refer to something of the workspace: attributes of unknown objects, strings,
    and the names in code that the target rules out. Also each class on the search paths of whose
    objects it reads a member."""
    inactive: tuple[Inactive, ...] = ()
    role: str | None = None
    role_basis: str = ""
    evidence: tuple[Evidence, ...] = ()


class FileOutcome(Struct, frozen=True):
    """How much of one file is in the model. `basis` names the rule that decided it."""

    path: str
    unit: str
    language: str
    outcome: Outcome
    basis: str


class EntryPoint(Struct, frozen=True):
    """An entry point of a project file. `target` is as written there: `module:object`."""

    group: str
    name: str
    target: str
    path: str = ""
    line: int = 1
    left_out: tuple[str, ...] = ()
    """Of its module and those that this imports, the project's own that its wheel lacks."""

    @property
    def module(self) -> str:
        """`shop.pay`, of the target `shop.pay:Card.new [extra]`."""
        return self._parts[0]

    @property
    def names(self) -> list[str]:
        """`Card` and `new`."""
        return self._parts[1].split(".") if self._parts[1] else []

    @property
    def dotted(self) -> str:
        """`shop.pay.Card.new`."""
        return ".".join([self.module, *self.names])

    @property
    def needs_extras(self) -> bool:
        return "[" in self.target

    @property
    def _parts(self) -> tuple[str, str]:
        module, _, inner = self.target.partition("[")[0].partition(":")
        return module.strip(), inner.strip()


class Requirement(Struct, frozen=True, order=True):
    """A dependency that a project declares. `extra` names the optional group that it is in."""

    name: str
    extra: str | None = None
    extras: tuple[str, ...] = ()
    """Those that it asks of the dependency, as in `shop[cards]`."""
    versions: str = ""
    """Those that it admits, such as `>=1.4,<2`. Empty for any, and where they are computed."""
    marker: str = ""
    """The condition under which it is needed, such as `python_version < "3.12"`."""


class Unit(Struct, frozen=True):
    """A plugin or project with its own `design/`. The path of the workspace's own folder is "."."""

    name: str
    path: str
    summary: str = ""
    entry_points: tuple[EntryPoint, ...] = ()
    distribution: str | None = None
    """The name under which it is installed, normalised."""
    requirements: tuple[Requirement, ...] = ()
    requirements_complete: bool = False
    """True if its project file was read, and can declare no further ones."""
    project_file: str | None = None
    version: str | None = None
    requires_python: str = ""
    title: str = ""
    """Of the workspace's own folder: what its config, project file or README calls it."""


class Model(Struct, frozen=True, kw_only=True):
    """All that is known of a source tree, in a fixed order."""

    schema: int = SCHEMA
    units: tuple[Unit, ...] = ()
    cards: tuple[Card, ...] = ()
    outside: tuple[OutsideClass, ...] = ()
    modules: tuple[Module, ...] = ()
    files: tuple[FileOutcome, ...] = ()
    gaps: tuple[Gap, ...] = ()
    functions: tuple[Function, ...] = ()
    constants: tuple[Constant, ...] = ()
    calls: tuple[Call, ...] = ()
    unresolved_calls: tuple[UnresolvedCall, ...] = ()
    outside_calls: tuple[Call, ...] = ()
    """Calls of what is imported from outside the workspace. The callee's id is its name."""
    accesses: tuple[Access, ...] = ()
    missing_names: tuple[MissingName, ...] = ()
    untyped_parameters: tuple[UntypedParameter, ...] = ()
    sends: tuple[Send, ...] = ()
    listeners: tuple[Listener, ...] = ()
    handlers: tuple[Handler, ...] = ()
    registrations: tuple[Registration, ...] = ()
    distributions: tuple[Distribution, ...] = ()
    """The libraries that `pin` has seen, each with the outside packages that it provides."""
