"""What a language gives to the shared stages, and what it gets from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct, field

from extractor.languages.projects import Memo, Project
from extractor.languages.resolver import Edit, FileResolver, Part
from extractor.model.cards import Card, OutsideClass
from extractor.model.config import Config
from extractor.model.conventions import Conventions
from extractor.model.declarations import PackedDeclarations
from extractor.model.definitions import Constant, Function
from extractor.model.dispatch import Listener, Send
from extractor.model.hints import Hint
from extractor.model.pins import Pins
from extractor.model.secrets import Secret
from extractor.model.sites import Access, Call, MissingName, UnresolvedCall, UntypedParameter
from extractor.model.tree import Gap, Model, Module
from extractor.model.verification import Verification

LedgerT = TypeVar("LedgerT")


class UnreadableError(Exception):
    """A file gives no facts at all. The reason says why, and what to do."""

    def __init__(self, reason: str, line: int = 1) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line


class SourceFile(Struct, frozen=True):
    """A file to read, and where it stands."""

    path: str
    """Relative to the workspace."""
    unit: str
    language: str
    import_path: str
    """Relative to its import root, such as `shop/errors.py`."""
    installed: bool | None = None
    """Whether installing its project makes it importable. None where nothing says."""
    loose: bool = False
    """Whether it lies where examples and loose scripts do."""


class UnitOutline(Struct, frozen=True):
    """What a unit holds, before any file is read."""

    projects: frozenset[str]
    """The languages that have a project file in its folder."""
    languages: frozenset[str]
    """The languages of the source files below it, those of inner units too."""
    folders: frozenset[str]
    """Its top-level folders that hold source files."""


class Skimming(Struct, frozen=True):
    """Units that matter only for what others build on. Few of their bodies need to be walked."""

    units: tuple[str, ...] = ()
    callees: dict[str, None] = {}
    """The last words of the calls that may run a user's code, apart from its overrides.

    Unlike a set, a dictionary has one order.
    """
    events: dict[str, list[str]] = {}
    """For the name of each function that may emit, the events that users may listen to."""
    results: dict[str, None] = {}
    """The names of the functions whose results are inferred."""
    awaited: dict[str, None] = {}
    """The last words of the calls that users await."""
    watched_calls: tuple[str, ...] = ()
    """Those of the frameworks that also apply within these units."""


class Sources(Struct, Generic[LedgerT], frozen=True):
    """All files of one language in a workspace, in path order."""

    files: Sequence[SourceFile]
    ledger: Callable[[str], LedgerT | None]
    """By path. An unreadable file has none; its gap is reported already."""
    config: Config
    search: Callable[[str], LedgerT | None]
    """The ledger of a path below the search paths, if there is such a file."""
    pins: Pins = field(default_factory=Pins)
    watched_calls: frozenset[str] = frozenset()
    """The last words of the calls that frameworks need to see within functions."""
    hints: Sequence[Hint] = ()
    skimming: Skimming = Skimming()
    finds: Callable[[str], bool] | None = None
    """Whether `search` has a file there, told without parsing it."""


class Resolution(Struct, frozen=True):
    """Cards without `subclasses`, `used_by` and roles, which later stages add. Any order."""

    cards: Sequence[Card]
    modules: Sequence[Module]
    outside: Sequence[OutsideClass]
    gaps: Sequence[Gap]
    functions: Sequence[Function] = ()
    constants: Sequence[Constant] = ()
    calls: Sequence[Call] = ()
    unresolved_calls: Sequence[UnresolvedCall] = ()
    outside_calls: Sequence[Call] = ()
    accesses: Sequence[Access] = ()
    missing_names: Sequence[MissingName] = ()
    declarations: Sequence[PackedDeclarations] = ()
    untyped_parameters: Sequence[UntypedParameter] = ()
    sends: Sequence[Send] = ()
    listeners: Sequence[Listener] = ()


class VerificationRequest(Struct, frozen=True, kw_only=True):
    """A request to run the files of one language, and compare what they build with the model."""

    root: Path
    files: Sequence[SourceFile]
    selected: Sequence[SourceFile]
    """Those to run. They may load the others."""
    search_paths: Sequence[Path]
    config: Config
    model_for: Callable[[Config], Model]
    """The model under a config, whose target is to be the interpreter."""
    interpreter: str | None
    seconds: float
    """The time limit for each file."""
    announce: Callable[[str], None]
    """To be called with the interpreter, before it runs any file."""


class PinRequest(Struct, Generic[LedgerT], frozen=True, kw_only=True):
    """A request to read outside classes from an environment."""

    classes: Sequence[str]
    modules: Sequence[str]
    """What the workspace imports from outside."""
    environment: Path | None
    nearby: list[Path]
    """Where to look for one, if none is given or active."""
    config: Config
    searcher: Callable[[Sequence[Path]], Callable[[str], LedgerT | None]]
    """Gives a `Sources.search` for some folders."""


class Pinning(Struct, frozen=True, kw_only=True):
    """What one environment knows. A distribution may be listed once for each of its modules."""

    environment: Path
    pins: Pins
    reached: Sequence[str]
    """The third-party names that the workspace imports or inherits from."""
    not_installed: Sequence[str]
    unresolved: Sequence[str]
    """Classes of installed libraries whose ancestry cannot be read."""


class Language(ABC, Generic[LedgerT]):
    """One source language. Importing its module must be cheap: load the parser in `read`."""

    name: str
    suffixes: tuple[str, ...]
    ledger_type: type[LedgerT]
    """A msgspec Struct, so that it can cross processes and be cached."""
    parser_distributions: tuple[str, ...]
    """Their versions are part of the cache key."""
    project_files: tuple[str, ...]
    """Glob patterns of the names of all files that `read_project` may need."""
    package_marks: tuple[str, ...] = ()
    """The files that make a folder an import package."""
    test_folders: tuple[str, ...]
    test_files: tuple[str, ...]
    """Glob patterns of file names."""
    build_scripts = ""
    """A regular expression for the paths that configure the build of a project or its manual."""
    program_names: tuple[str, ...] = ()
    """What the module that starts an application is usually called."""
    installed_folders: tuple[str, ...] = ()
    """Where its package manager installs other people's code, such as `vendor/bundle`."""
    records_every_mention = False
    """Whether each word that may name a definition is a use, a call or one of `mentions`."""
    resolves_by_file = False
    """Whether it has `resolver`, `open_part`, `combine` and `edit_between`."""
    catch_keyword = "except"
    """What starts a handler of errors."""
    conventions = Conventions()
    extra: str | None = None
    """The optional part of this package that installs its parser."""

    @abstractmethod
    def is_project(self, folder: str, names: Collection[str]) -> bool:
        """Whether a folder that holds these names is a project. It is asked of every folder."""

    @abstractmethod
    def read_project(self, folder: Path, names: Collection[str], memo: Memo) -> Project:
        """What the project declares. What cannot be read is among its gaps."""

    def with_defaults(self, config: Config, root: Path) -> Config:
        """The config, with the keys filled in whose defaults depend on the root's project."""
        return config

    def is_superseded(self, folder: str, name: str, siblings: Collection[str]) -> bool:
        """Whether another file of the folder says all that this one does."""
        return False

    def claims(self, path_in_unit: str, unit: UnitOutline) -> bool:
        """Whether a file with one of the suffixes belongs in the model."""
        return True

    def imported_names(self, data: bytes, *, containing: str, strings: bool) -> set[str]:
        """What a file imports, found without parsing it. Only where imports name modules."""
        return set()

    def unavailable(self) -> str | None:
        """Why files of this language cannot be read on this installation, with the remedy."""
        return None

    def verify(self, request: VerificationRequest) -> Verification | None:
        """RUNS THE CODE. None if this language cannot be verified."""
        return None

    def pin(self, request: PinRequest[LedgerT]) -> Pinning | None:
        """None if this language has no pins. It runs with a deep stack."""
        return None

    @abstractmethod
    def read(self, data: bytes, secrets: list[Secret] | None = None) -> LedgerT:
        """The facts of one file, from its bytes alone. Raises UnreadableError.

        No ledger holds a secret: what it hides is added to `secrets`.
        """

    @abstractmethod
    def resolve(self, sources: Sources[LedgerT]) -> Resolution:
        """Resolve the names of all ledgers together. It runs with a deep stack."""

    def resolver(self, sources: Sources[LedgerT]) -> FileResolver:
        raise NotImplementedError

    def open_part(self, part: Part) -> Any:
        """Decode its records. Loading what this and `combine` need must be cheap."""
        raise NotImplementedError

    def combine(self, opened: Sequence[Any]) -> Resolution:
        """Join the records of all files."""
        raise NotImplementedError

    def edit_between(self, path: str, before: LedgerT | None, now: LedgerT | None) -> Edit:
        """A ledger is None where the file is not there, or cannot be read."""
        raise NotImplementedError
