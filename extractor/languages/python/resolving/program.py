"""All modules of a workspace, and the interpreter that works on them."""

from collections.abc import Sequence
from typing import Any

from extractor.languages.base import Sources
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.resolving.expressions import evaluate
from extractor.languages.python.resolving.factories import product
from extractor.languages.python.resolving.finder import Finder
from extractor.languages.python.resolving.matching import Matcher, last_words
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
from extractor.languages.python.resolving.values import Value


class Program:
    evaluate = staticmethod(evaluate)
    execute = staticmethod(execute)
    product = staticmethod(product)

    def __init__(self, sources: Sources[Ledger], matchers: Sequence[Matcher]) -> None:
        self.config = sources.config
        self.library = Library(sources.config)
        self.matchers: Sequence[Any] = matchers
        self.maker_words = last_words(name for each in matchers for name in each.makers)
        self.decorator_words = last_words(name for each in matchers for name in each.decorators)
        self.products: dict[tuple[Place, int], Product] = {}
        self.makers: dict[tuple[Value, int], Any] = {}
        self.runs_with_unknown_arguments: dict[Place, Scope | None] = {}
        self.stars = Stars()
        self.finder = Finder(self, sources)
        self.modules = [module for module in self.finder.modules if module.ledger is not None]
        for module in self.modules:
            module.run()
        self.stars.index(self.modules)

    def find(self, name: str, importer: PyModule) -> Value:
        return self.finder.find(name, importer)

    def starred(self, star: Binding, name: str) -> Choices:
        return self.stars.brought(star, name)
