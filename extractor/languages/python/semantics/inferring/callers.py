"""The code in sight that may call a function, or hand it to another.

In sight are the files of the function's unit. If those are too many, only those of its folder are,
and if those are too, only its own file. That bounds the work, and what an edit can reach.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from extractor.languages.python.ledger import Call, Function, last_word
from extractor.languages.python.semantics.bodies import given_name, topic_of
from extractor.languages.python.semantics.frames import Frame
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.inferring.surveys import Calls
from extractor.languages.python.semantics.objects import PyClass, PyFunction
from extractor.languages.python.semantics.program import EVERYWHERE
from extractor.languages.python.semantics.scopes import PyModule, Scope

MAX_CALLERS = 6
"""The bodies that are looked into for one function."""

Caller = tuple[Scope, Function | None]
"""A function with the scope that defines it, or else the statements of a module."""


class Callers:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._by_word = cache(_callers_by_word)
        self._marked = cache(self._marked_functions)
        self._mentioning: dict[object, dict[str, list[PyModule]]] = {}

    def naming(self, word: str, module: PyModule) -> list[Caller]:
        """Those that call something of this name, or pass it on. The module's own come first."""
        queries, sight = self._knowledge.queries, self._knowledge.program.sight_of(module)
        queries.note(topic_of(sight.name, word))
        found = self._by_word(module).get(word, []).copy()
        if (key := (module.unit, sight.name)) not in self._mentioning:
            self._mentioning[key] = _by_their_words(sight.modules)
        for each in self._mentioning[key].get(word, ()):
            if each is not module:
                queries.note_module(each)
                found += self._by_word(each).get(word, ())
        return found

    def calls(self, caller: Caller, word: str) -> list[tuple[Call, Frame]]:
        """The questions about each parameter, and about namesakes, share one walk."""
        (scope, node), knowledge = caller, self._knowledge
        return knowledge.queries.borrow(
            (scope, node and node.body, word), lambda: Calls(knowledge, scope, word).of(node).calls
        )

    def marked(self, decorator: str, name: str) -> list[PyFunction]:
        """The functions of the whole workspace that go by this name, and have such a decorator."""
        self._knowledge.queries.note(topic_of(EVERYWHERE, name))
        found = []
        for module in self._marked(decorator).get(name, ()):
            self._knowledge.queries.note_module(module)
            for scope, node in _functions_in(module.run()):
                if name in _names_under(node, decorator):
                    found.append(PyFunction(node, scope.end()))
        return found

    def _marked_functions(self, decorator: str) -> dict[str, list[PyModule]]:
        found = defaultdict(list)
        for module in self._knowledge.program.finder.modules:
            nodes = module.bodies.functions
            for name in {name for node in nodes for name in _names_under(node, decorator)}:
                found[name].append(module)
        return found


def _names_under(node: Function, decorator: str) -> list[str]:
    """Its name for each such decorator: its own, or that which the decorator gives it."""
    return [
        given_name(each) or node.name
        for each in node.decorators
        if last_word(each.callee if type(each) is Call else each) == decorator
    ]


def _by_their_words(modules: Sequence[PyModule]) -> dict[str, list[PyModule]]:
    found = defaultdict(list)
    for module in modules if len(modules) > 1 else ():
        for word in module.bodies.words:
            found[word].append(module)
    return found


def _callers_by_word(module: PyModule) -> dict[str, list[Caller]]:
    found: dict[str, list[Caller]] = defaultdict(list)
    for scope, node in _functions_in(module.run()):
        for word in module.bodies.of(node).words:
            found[word].append((scope, node))
    for word in module.ledger.words if module.ledger else ():
        found[word].append((module.scope, None))
    return found


def _functions_in(scope: Scope) -> Iterator[tuple[Scope, Function]]:
    """Those that are written in it or in its classes."""
    for binding in scope.log:
        if not binding.place.branch.is_live:
            continue
        if type(binding.step) is Function:
            yield scope, binding.step
        elif type(binding.declared) is PyClass:
            yield from _functions_in(binding.declared.body())
