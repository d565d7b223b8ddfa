"""All modules of a workspace, and the interpreter that works on them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from posixpath import dirname
from typing import Any, NamedTuple

from msgspec import Struct

from extractor.languages.base import Sources
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.semantics.expressions import evaluate
from extractor.languages.python.semantics.factories import product
from extractor.languages.python.semantics.finder import Finder
from extractor.languages.python.semantics.matching import Matcher, decorator_words, maker_words
from extractor.languages.python.semantics.scopes import (
    Binding,
    Choices,
    Place,
    Product,
    PyModule,
    Scope,
)
from extractor.languages.python.semantics.standard import Library
from extractor.languages.python.semantics.stars import Stars
from extractor.languages.python.semantics.statements import execute
from extractor.languages.python.semantics.values import UNKNOWN, Outside, Unknown, Value

OWN_PLACE = ""
"""The question whose answer is a module's own name, with the packages around it."""
_SIGHT, _ENDING = "?", "*"
EVERYWHERE = "*"
MAX_FILES_IN_SIGHT = 60


class Sight(NamedTuple):
    """The files in which the callers of a function are looked for."""

    name: str
    """`EVERYWHERE` for a whole unit, or else the path of a folder or a file."""
    modules: Sequence[PyModule]


class Program:
    evaluate = staticmethod(evaluate)
    execute = staticmethod(execute)
    product = staticmethod(product)

    def __init__(self, sources: Sources[Ledger], matchers: Sequence[Matcher]) -> None:
        self.config, self.hints = sources.config, sources.hints
        self.skimming = sources.skimming
        self.library = Library(sources.config, sources.pins)
        self.matchers: Sequence[Any] = matchers
        self.maker_words = maker_words(matchers)
        self.decorator_words = decorator_words(matchers)
        self.products: dict[tuple[Place, int], Product] = {}
        self.leads_to_a_maker: dict[tuple[Place, int], bool] = {}
        self.makers: dict[tuple[Value, int], Any] = {}
        self.decorators: dict[Value, Any] = {}
        self.runs_with_unknown_arguments: dict[Place, Scope | None] = {}
        self.stars = Stars()
        self.finder = Finder(self, sources)
        self.modules: list[PyModule] = []
        self.running: list[PyModule] = []
        self.in_bodies_of: PyModule | None = None
        self._modules_found: dict[tuple[str, PyModule, bool], Value] = {}
        self._sight_of = cache(self._find_sight)

    def skims(self, module: PyModule) -> bool:
        """Whether it is of a large host, which matters only for what others build on."""
        return module.unit in self.skimming.units

    def load(self, paths: Collection[str]) -> None:
        """Run these modules. Any other runs only if one of them needs it."""
        self.modules = [
            m for m in self.finder.modules if m.file and m.file.path in paths and m.ledger
        ]
        for module in self.modules:
            module.run()
        self.stars.index(self.modules)

    def find(self, name: str, importer: PyModule) -> Value:
        if known := self._modules_found.get(key := (name, importer, importer is self.in_bodies_of)):
            return known
        found = self.finder.find(name, importer)
        self._note(name, _described(found), importer)
        if type(found) is Outside and found.name.partition(".")[0] in self.finder.top_names:
            return self._installed(found, importer)
        self._modules_found[key] = found
        return found

    def _installed(self, absent: Outside, importer: PyModule) -> Value:
        """The module that a package around it puts into `sys.modules` under that name."""
        name = absent.name
        while name := name.rpartition(".")[0]:
            package = self.find(name, importer)
            if type(package) is PyModule and package.file:
                package.run()
                if entry := package.installs.get(absent.name):
                    return (
                        found if isinstance(found := entry.get(), (PyModule, Outside)) else UNKNOWN
                    )
        return absent

    def modules_ending(self, ending: str, asker: PyModule) -> list[PyModule]:
        """The one of that name, or else those whose names end so."""
        if type(whole := self.find(ending, asker)) is PyModule:
            return [whole]
        self._note(_ENDING + ending, names := self.answer(_ENDING + ending, asker), asker)
        found = [self.find(name, asker) for name in names.split()]
        return [each for each in found if type(each) is PyModule]

    def sight_of(self, module: PyModule) -> Sight:
        sight = self._sight_of(module)
        self._note(_SIGHT, sight.name, module)
        return sight

    def _find_sight(self, module: PyModule) -> Sight:
        folder = dirname(module.path)
        for name, key in ((EVERYWHERE, (module.unit, None)), (folder, (module.unit, folder))):
            if module.file and len(self._neighbours[key]) <= MAX_FILES_IN_SIGHT:
                return Sight(name, self._neighbours[key])
        return Sight(module.path, [module])

    @cached_property
    def _neighbours(self) -> dict[tuple[str | None, str | None], list[PyModule]]:
        """The modules of each unit, and of each of its folders."""
        found: dict[tuple[str | None, str | None], list[PyModule]] = defaultdict(list)
        for module in self.finder.modules:
            found[module.unit, None].append(module)
            found[module.unit, dirname(module.path)].append(module)
        return found

    def submodule(self, package: PyModule, name: str, asker: PyModule) -> PyModule | None:
        """It is the asker who depends on the answer, and not all who read the package."""
        full = f"{package.name}.{name}".lstrip(".")
        found = self.finder.find(full, package)
        self._note(f"{full} {package.unit or ''}", _described(found), asker)
        return found if isinstance(found, PyModule) else None

    def _note(self, question: str, answer: str, asker: PyModule) -> None:
        lookups = asker.lookups
        answers = lookups.by_bodies if asker is self.in_bodies_of else lookups.by_declarations
        answers.setdefault(question, answer)

    def answer(self, question: str, module: PyModule) -> str:
        if question == OWN_PLACE:
            packages = self.finder.packages_of(module)
            return " ".join([module.name, *[_described(each) for each in packages]])
        if question == _SIGHT:
            return self._sight_of(module).name
        if question[0] == _ENDING:
            names = [m.name for m in self.finder.modules if m.name.endswith(f".{question[1:]}")]
            return " ".join(names)
        name, is_submodule, unit = question.partition(" ")
        if is_submodule:
            module = self.finder.package_named(name.rpartition(".")[0], unit or None)
        return _described(self.finder.find(name, module))

    def reading_bodies_of(self, module: PyModule | None) -> "_ReadingBodies":
        """What is looked up for it meanwhile bears on no other module. None suspends that."""
        return _ReadingBodies(self, module)

    def starred(self, star: Binding, name: str) -> Choices:
        return self.stars.brought(star, name)


class _ReadingBodies(Struct):
    """A class, since a generator would take five times as long."""

    program: Program
    other: PyModule | None

    def __enter__(self) -> None:
        self.other, self.program.in_bodies_of = self.program.in_bodies_of, self.other

    def __exit__(self, *_: object) -> None:
        self.program.in_bodies_of = self.other


def _described(found: Value) -> str:
    if isinstance(found, PyModule):
        return found.file.path if found.file else f"folder {found.name} {found.unit}"
    if isinstance(found, Outside):
        return "absent" if found.absent else "outside"
    return found.reason if isinstance(found, Unknown) else "outside"
