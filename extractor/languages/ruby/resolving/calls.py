"""Calls on `self` and on constants. Any other receiver is unknown, and its call is counted."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from extractor.languages.ruby.ledger import FILE, OBJECT, SELF, Message
from extractor.languages.ruby.resolving.ancestry import Ancestry
from extractor.languages.ruby.resolving.cards import Cards
from extractor.languages.ruby.resolving.constants import Constant, Constants
from extractor.languages.ruby.resolving.program import Place
from extractor.languages.ruby.resolving.standard import ROOTS
from extractor.model.cards import card_id
from extractor.model.definitions import Function
from extractor.model.signatures import Parameter
from extractor.model.sites import Call, UnresolvedCall


class _Target(NamedTuple):
    name: str
    id: str
    """The same as the name, outside the workspace."""
    parameters: tuple[Parameter, ...] = ()


class Calls:
    def __init__(
        self,
        constants: Constants,
        ancestry: Ancestry,
        cards: Cards,
        functions: Mapping[str, Function],
        resolve: Callable[[str, Place], Constant],
    ) -> None:
        self.inside: list[Call] = []
        self.outside: list[Call] = []
        self.unresolved: list[UnresolvedCall] = []
        self._constants, self._ancestry, self._cards = constants, ancestry, cards
        self._functions, self._resolve = functions, resolve

    def add(self, place: Place, user: Constant | None, file_name: str) -> None:
        """Resolve the calls of one site, which belongs to `user` or else to its file."""
        for message in place.site.messages:
            caller, caller_id = self._caller(message, place, user, file_name)
            target = self._target(message, place)
            if target is None:
                self.unresolved.append(
                    UnresolvedCall(caller, message.name, place.path, message.line)
                )
                continue
            # Keywords that no parameter takes become one positional hash.
            takes_keywords = any("keyword" in p.kind.split("-or-")[0] for p in target.parameters)
            (self.outside if target.id == target.name else self.inside).append(
                Call(
                    caller,
                    target.name,
                    place.path,
                    message.line,
                    caller_id,
                    target.id,
                    message.positional,
                    message.keywords,
                    message.unpacks,
                    virtual=message.receiver == SELF and message.name != "super",
                    certain=not message.in_block and (takes_keywords or not message.keywords),
                )
            )

    def _caller(
        self, message: Message, place: Place, user: Constant | None, file_name: str
    ) -> tuple[str, str | None]:
        member = f".{message.via}" if message.via else ""
        if user:
            return user.name + member, user.id + member
        function = self._functions.get(card_id(place.unit, message.via))
        return (function.name, function.id) if function else (file_name, None)

    def _target(self, message: Message, place: Place) -> _Target | None:
        if message.receiver is None:
            return None
        if message.receiver != SELF:
            receiver = self._resolve(message.receiver, place)
            if receiver.is_unknown or (receiver.standard and not receiver.places):
                is_named = not receiver.name.startswith(SELF)
                name = receiver.name + ("" if message.name == "new" else f".{message.name}")
                return _Target(name, name) if is_named else None
            return None if receiver.is_value else self._on_class(receiver, message.name)
        own = self._constants.opened_by.get(place)
        if own is None or place.site.form in (FILE, OBJECT):
            return self._global(message.name, place) if place.site.form == FILE else None
        on_class = message.singleton or not message.via
        if message.name == "super":
            owners = self._owners(own, on_class)
            after = [at for at, (owner, _) in enumerate(owners) if owner is own][:1]
            return self._first(owners[after[0] + 1 :], message.via) if after else None
        if on_class:
            found = self._on_class(own, message.name)
        else:
            found = self._first(self._owners(own, False), message.name)
        is_whole = self._ancestry.is_complete(own)
        return found or (self._global(message.name, place) if is_whole else None)

    def _owners(self, constant: Constant, on_class: bool) -> list[tuple[Constant, bool]]:
        ancestors = self._ancestry.ancestors(constant)
        if on_class:
            return list(self._ancestry.class_method_owners(constant))
        return [(ancestor, False) for ancestor in ancestors]

    def _on_class(self, constant: Constant, name: str) -> _Target | None:
        found = self._first(self._owners(constant, True), name)
        if found is None and name == "new" and constant.kind != "module":
            return _Target(constant.name, constant.id, self._cards.constructor(constant) or ())
        return found

    def _first(self, owners: Iterable[tuple[Constant, bool]], name: str) -> _Target | None:
        """An owner that is unknown may have any method, so the search ends there."""
        for owner, on_class in owners:
            if method := self._cards.methods(owner).get((name, on_class)):
                known_as = owner.id if method.line else owner.name
                return _Target(f"{owner.name}.{name}", f"{known_as}.{name}", method.parameters)
            if owner.is_unknown or owner.is_from_gem:
                break
        return None

    def _global(self, name: str, place: Place) -> _Target | None:
        """A method at the top level, or one that every object has."""
        if function := self._functions.get(card_id(place.unit, name)):
            return _Target(function.name, function.id, function.parameters)
        for root in ROOTS:
            known = self._constants.standard(root, place.unit)
            if known and known.standard and f" {name} " in f" {known.standard.methods} ":
                return _Target(f"{root}.{name}", f"{root}.{name}")
        return None
