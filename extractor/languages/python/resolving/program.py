"""All modules of a workspace, and the interpreter that works on them."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Struct

from extractor.languages.base import Sources
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.resolving.expressions import evaluate
from extractor.languages.python.resolving.factories import product
from extractor.languages.python.resolving.finder import Finder
from extractor.languages.python.resolving.matching import Matcher, decorator_words, maker_words
from extractor.languages.python.resolving.scopes import (
    Binding,
    Choices,
    Place,
    Product,
    PyModule,
    Scope,
)
from extractor.languages.python.resolving.standard import Library
from extractor.languages.python.resolving.stars import Stars
from extractor.languages.python.resolving.statements import execute
from extractor.languages.python.resolving.values import Outside, Unknown, Value

OWN_PLACE = ""
"""The question whose answer is a module's own name, with the packages around it."""


class Program:
    evaluate = staticmethod(evaluate)
    execute = staticmethod(execute)
    product = staticmethod(product)

    def __init__(self, sources: Sources[Ledger], matchers: Sequence[Matcher]) -> None:
        self.config = sources.config
        self.library = Library(sources.config, sources.pins)
        self.matchers: Sequence[Any] = matchers
        self.maker_words = maker_words(matchers)
        self.decorator_words = decorator_words(matchers)
        self.products: dict[tuple[Place, int], Product] = {}
        self.leads_to_a_maker: dict[tuple[Place, int], bool] = {}
        self.makers: dict[tuple[Value, int], Any] = {}
        self.runs_with_unknown_arguments: dict[Place, Scope | None] = {}
        self.stars = Stars()
        self.finder = Finder(self, sources)
        self.modules: list[PyModule] = []
        self.running: list[PyModule] = []
        self.in_bodies_of: PyModule | None = None

    def load(self, paths: Collection[str]) -> None:
        """Run these modules. Any other runs only if one of them needs it."""
        self.modules = [
            m for m in self.finder.modules if m.file and m.file.path in paths and m.ledger
        ]
        for module in self.modules:
            module.run()
        self.stars.index(self.modules)

    def find(self, name: str, importer: PyModule) -> Value:
        found = self.finder.find(name, importer)
        self._note(name, found, importer)
        return found

    def submodule(self, package: PyModule, name: str, asker: PyModule) -> PyModule | None:
        """It is the asker who depends on the answer, and not all who read the package."""
        full = f"{package.name}.{name}".lstrip(".")
        found = self.finder.find(full, package)
        self._note(f"{full} {package.unit or ''}", found, asker)
        return found if isinstance(found, PyModule) else None

    def _note(self, question: str, found: Value, asker: PyModule) -> None:
        lookups = asker.lookups
        answers = lookups.by_bodies if asker is self.in_bodies_of else lookups.by_declarations
        if question not in answers:
            answers[question] = _described(found)

    def answer(self, question: str, module: PyModule) -> str:
        if question == OWN_PLACE:
            packages = self.finder.packages_of(module)
            return " ".join([module.name, *[_described(each) for each in packages]])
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
