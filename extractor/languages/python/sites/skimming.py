"""Which statements of a large host are worth walking, when only its users are judged.

    class Mine(host.Store):
        def save(self): ...      `Store` has it too, so any call of `save` in the host is of note
        def tidy(self): ...      `Store` lacks it, so only `self.tidy()` is, or one that is guarded

So are the calls that may build a user's class, send its event, or run what it has patched in.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cache

from extractor.languages.python.conventions import CONVENTIONS
from extractor.languages.python.ledger import (
    Assign,
    Body,
    Call,
    ClassStatement,
    Const,
    Function,
    If,
    Import,
    Loop,
    Step,
    Try,
    encoded,
    last_word,
    parts_of,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.inferring.knowledge import Knowledge
from extractor.languages.python.semantics.inferring.relays import relay_of
from extractor.languages.python.semantics.members import owners_of
from extractor.languages.python.semantics.methods import definitions, methods_of
from extractor.languages.python.semantics.objects import Class, PyClass, PyFunction
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.sites.dispatches import CONNECTS


class Skimmer:
    """What it finds of note depends on the declarations of all files."""

    def __init__(self, knowledge: Knowledge) -> None:
        skimming, classes = knowledge.program.skimming, knowledge.symbols.registry.entries
        self._knowledge, self._skimming, self._skims = knowledge, skimming, knowledge.program.skims
        self._always = {*skimming.callees}
        self._undeclared: set[str] = set()
        """The methods of users' subclasses that the host's class lacks."""
        self._async_overrides: set[str] = set()
        """Those that are async, where the host's is plain."""
        extended: set[PyClass] = set()
        for cls in classes if skimming.units else ():
            if not self._is_hosts(cls) and (bases := self._hosts_among(ancestry.mro(cls))):
                self._note_overrides(cls)
                extended.update(bases)
        self._always.update(name for cls in extended for name in _stubs_of(cls))
        self._emitters = _emitters(knowledge, skimming.events.keys())
        self._senders = _senders(classes) if skimming.units else {}
        self._words = self._always.union(self._undeclared, self._emitters, self._senders)
        self._is_a_word_of_note = cache(lambda callee: last_word(callee) in self._words)

    def _is_hosts(self, cls: PyClass) -> bool:
        return self._skims(cls.place.scope.module)

    def _hosts_among(self, classes: Sequence[Class]) -> list[PyClass]:
        return [each for each in classes if type(each) is PyClass and self._is_hosts(each)]

    def _note_overrides(self, cls: PyClass) -> None:
        """Its own, and those of its other bases."""
        for owner in ancestry.mro(cls):
            if type(owner) is not PyClass or self._is_hosts(owner):
                continue
            for name in methods_of(owner).keys() - CONVENTIONS.constructors:
                declarers = self._hosts_among(owners_of(cls, name))
                (self._always if declarers else self._undeclared).add(name)
                if _is_async(owner, name) and not all(_is_async(e, name) for e in declarers):
                    self._async_overrides.add(name)

    def callees_of_note(
        self, node: Function, module: PyModule, cls: PyClass | None
    ) -> set[str] | None:
        """Those that its body may call. None if all of the body matters."""
        if not self._skims(module) or node.name in CONVENTIONS.catch_alls:
            return None
        body, found = module.bodies.of(node), set[str]()
        if named := [*filter(self._is_a_word_of_note, body.callees)]:
            words, text = _resolvable(named, node, body, module), bytes(body.steps)
            found = {w for w in words if w in self._always or self._may_reach_a_user(w, text)}
        if "" in self._always and _may_call_a_subclass(body, module):
            found.add("")
        # Its other calls tell whether it gives an awaitable, or has a library run one.
        is_awaited = node.name in self._skimming.awaited and not node.is_async
        if is_awaited or found & self._async_overrides:
            return None
        if cls and not ancestry.is_complete(cls) and node.name in map(last_word, body.callees):
            found.add(node.name)  # That call shows that an unknown base has the method too.
        return found

    def steps_of_note(
        self, steps: Sequence[Step], module: PyModule, cls: PyClass | None
    ) -> Sequence[Step]:
        """Of a module or a class. Where all else only binds names, some of its functions."""
        others = (each for each in steps if type(each) not in (Function, ClassStatement))
        if self._skims(module) and all(self.only_binds(e, module) for e in others):
            functions = (each for each in steps if type(each) is Function)
            return [each for each in functions if self.callees_of_note(each, module, cls) != set()]
        return steps

    def only_binds(self, step: Step, module: PyModule) -> bool:
        """Whether a statement outside functions is a host's, and does no more than bind names."""
        if not self._skims(module):
            return False
        if type(step) is not Assign:
            return type(step) is Import
        is_plain = all(type(each) is str and "." not in each for each in step.targets)
        return is_plain and not _calls_any(step.value, self._words)

    def _may_reach_a_user(self, word: str, body: bytes) -> bool:
        """By a method that the body expects or asks for, an event that it names, or a signal."""
        signs = f"self.{word}", f"cls.{word}", Const(word), "AttributeError"
        if word in self._undeclared and any(encoded(each) in body for each in signs):
            return True
        is_named = any(each.encode() in body for each in self._skimming.events.get(word, ()))
        if is_named and any(relay_of(self._knowledge, e) for e in self._emitters.get(word, ())):
            return True
        relays = [relay_of(self._knowledge, each) for each in self._senders.get(word, ())]
        return any(each and each.kind == "signal" for each in relays)


def _stubs_of(cls: PyClass) -> set[str]:
    """The methods that it leaves to its subclasses."""
    nodes = {name: method.node for name, method in methods_of(cls).items()}
    found = {
        name for name, node in nodes.items() if type(node) is Function and node.not_implemented
    }
    return found - CONVENTIONS.constructors


def _emitters(knowledge: Knowledge, names: Set[str]) -> dict[str, list[PyFunction]]:
    """The functions and methods of these names."""
    found = defaultdict(list)
    for cls in knowledge.symbols.registry.entries if names else ():
        for name in names & methods_of(cls).keys():
            found[name].append(methods_of(cls)[name])
    for module in knowledge.program.modules if names else ():
        for name in names & module.scope.current.keys():
            found[name] += definitions(module.scope, name)
    return found


def _senders(classes: Iterable[PyClass]) -> dict[str, list[PyFunction]]:
    """By name, the methods that take any arguments, of the classes that may be signals."""
    found = defaultdict(list)
    for methods in map(methods_of, classes):
        for name, method in methods.items() if any(map(CONNECTS.fullmatch, methods)) else ():
            takes_any = any("*" in each.kind for each in method.node.parameters)
            if takes_any and name not in CONVENTIONS.constructors:
                found[name].append(method)
    return found


def is_of_note(step: Step, callees: Collection[str]) -> bool:
    """The blocks within it are judged by themselves."""
    written: object = step
    if type(step) is Function:
        return True
    if type(step) is If:
        written = tuple([arm.test for arm in step.arms])
    elif type(step) is Loop or type(step) is Try:
        written = step.source if type(step) is Loop else None
    text = encoded(written)
    return any(word.encode() in text for word in callees) and _calls_any(written, callees)


def _calls_any(written: object, words: Collection[str]) -> bool:
    return any(type(each) is Call and last_word(each.callee) in words for each in parts_of(written))


def _resolvable(callees: list[str], node: Function, body: Body, module: PyModule) -> set[str]:
    """Their last words, without built-in functions, and calls on names of no declared type."""
    untyped = set[str]()
    if not (node.returns or any(each.annotation for each in node.parameters)):
        untyped = {f"{name}." for name in body.local_names} - {"self.", "cls."}
        if "super" not in body.callees:
            untyped.add(".")  # A call on any result stands as `.pay`, and so does `super().pay()`.
    builtin = module.interpreter.library.builtin
    return {
        last_word(name)
        for name in callees
        if name[: name.find(".") + 1] not in untyped
        and ("." in name or name in body.local_names or not builtin(name))
    }


def _may_call_a_subclass(body: Body, module: PyModule) -> bool:
    """By no name, as in `type(self)(...)`, or in `self.kind()(...)` where types are declared."""
    if "" not in body.words:
        return False
    return "type" in body.words or any(each.returns for each in module.bodies.functions)


def _is_async(cls: PyClass, name: str) -> bool:
    method = methods_of(cls).get(name)
    return method is not None and "async" in method.sorts
