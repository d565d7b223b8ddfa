"""Types and values of both sides in one set of terms, so that spellings do not count.

    class Shelf:                       class Rack(Generic[T]):
        def top(self) -> int: ...          def top(self) -> T: ...
                                       class Shelf(Rack[int]): ...

Seen from `Shelf`, both give `int`. A type variable that is left is named by its role: its place
among the class's parameters, or in the signature. An answer is None where the models cannot tell.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from extractor.graph.index import Defined, Index
from extractor.model.cards import Card
from extractor.model.conventions import Conventions
from extractor.model.secrets import HIDDEN
from extractor.model.types import NONE, Type, union

_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.]+|\S""")
_LITERAL = re.compile(r"""-?\d[\d.]*|"[^"#]*"|'[^']*'|:\w+|(?i:true|false|none|nil)""")
_PROSE = re.compile(r"""["'].*\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b.*""", re.DOTALL)
_NAME = re.compile(r"[\w.]+")
_ANYTHING = ("typing.Any", "object")
_AS_NUMBER = {"False": "0", "True": "1"}


class Value(NamedTuple):
    """`text` is as it is written."""

    text: str | None
    evaluated: str | None

    @property
    def known(self) -> str | None:
        known = self.evaluated or (self.text if _LITERAL.fullmatch(self.text or "") else None)
        return None if known and HIDDEN in known else known

    @property
    def is_data(self) -> bool:
        """Whether it is known, and is no name of a class or a function."""
        return bool(
            self.known and (_LITERAL.fullmatch(self.known) or not _NAME.fullmatch(self.known))
        )

    def equals(self, other: "Value") -> bool | None:
        if self.known and other.known:
            own, others = (_AS_NUMBER.get(each, each) for each in (self.known, other.known))
            return own == others
        return True if self.text == other.text and self.known == other.known else None

    def gives_way_to(self, new: "Value") -> bool:
        """Whether code that relied on it is sure to get another value.

        A sentence may be reworded, and a list or a dictionary may grow.
        """
        was, now = self.known or "", new.known or ""
        if not (was and now) or (_PROSE.fullmatch(was) and _PROSE.fullmatch(now)):
            return False
        rest = iter(_TOKEN.findall(now))
        has_grown = was[0] == now[0] in "[{" and all(each in rest for each in _TOKEN.findall(was))
        return was != now and not has_grown


class Meaning:
    """`pairs` has each definition of before, with today's."""

    def __init__(self, index: Index, pairs: Sequence[tuple[Defined, Defined]]) -> None:
        self._index = index
        self._names = {old.name: new.name for old, new in pairs if old.name != new.name}
        kept = {new.short_name for _, new in pairs}
        self._words = {o.short_name: n.short_name for o, n in pairs if o.short_name not in kept}

    def name_today(self, name: str) -> str:
        """Of a definition, or of a member of one."""
        owner, dot, member = name.rpartition(".")
        return self._names.get(name) or self._names.get(owner, owner) + dot + member

    def type_today(self, old: Type) -> Type:
        inner = tuple(map(self.type_today, old.arguments))
        name = self._names.get(old.name, old.name)
        return union(inner) if old.kind == "union" else Type(name, inner, old.kind)

    def value_today(self, old: Value) -> Value:
        def in_words(token: re.Match[str]) -> str:
            return ".".join(self._words.get(word, word) for word in token[0].split("."))

        text = old.text and _TOKEN.sub(in_words, old.text)
        return Value(
            text, old.evaluated and _TOKEN.sub(lambda t: self.name_today(t[0]), old.evaluated)
        )

    def fits(self, given: Type | None, wanted: Type | None, language: str) -> bool | None:
        """Whether each value of the one type is of the other."""
        return _Subtyping(self._index, self._index.conventions(language), False).fits(given, wanted)

    def is_surprise(self, given: Type | None, expected: Type | None, language: str) -> bool:
        """For what users get. Those who get one of several kinds are ready for a further one."""
        subtyping = _Subtyping(self._index, self._index.conventions(language), True)
        return subtyping.fits(given, expected) is False


def type_arguments(card: Card, ancestor: Card, index: Index) -> dict[str, Type]:
    """What a class puts for the type variables of itself or of an ancestor."""
    roles = [Type(f"T{place}", kind="variable") for place in range(1, len(card.type_variables) + 1)]
    found = {card.name: dict(zip(card.type_variables, roles, strict=True))}
    lineage = {each.name: each for each in index.lineage(card)} if ancestor.type_variables else {}
    for each in lineage.values():
        for written in each.base_types:
            if base := lineage.get(written.name):
                arguments = written.substituted(found.get(each.name, {})).arguments
                found.setdefault(base.name, dict(zip(base.type_variables, arguments, strict=False)))
    return found.get(ancestor.name, {})


def by_role(types: Iterable[Type | None], arguments: Mapping[str, Type]) -> dict[str, Type]:
    """`arguments`, and for each other variable of these types its place among them."""
    names = dict.fromkeys(
        n for each in types if each for n in each.variables() if n not in arguments
    )
    return {**arguments, **{n: Type(f"U{at}", kind="variable") for at, n in enumerate(names, 1)}}


def tuple_length(type: Type | None) -> int | None:
    """If all its options but None are tuples of one fixed length."""
    options = [each for each in type.options if each != NONE] if type else []
    if not all(each.name == "tuple" and _is_fixed(each) for each in options):
        return None
    lengths = {len(each.arguments) for each in options}
    return lengths.pop() if len(lengths) == 1 else None


def _is_fixed(type: Type) -> bool:
    return bool(type.arguments) and all(e.kind not in ("text", "unpacked") for e in type.arguments)


def _every(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return False if False in found else None if None in found else True


def _some(answers: Iterable[bool | None]) -> bool | None:
    found = set(answers)
    return True if True in found else None if None in found else False


class _Subtyping(NamedTuple):
    graph: Index
    conventions: Conventions
    unions_are_open: bool

    def fits(self, given: Type | None, wanted: Type | None) -> bool | None:
        if given is None or wanted is None:
            return None
        kinds = set(wanted.options) - {NONE}
        is_open = self.unions_are_open and len(kinds) > 1 and kinds <= set(given.options)
        answers = []
        for each in given.options:
            answer = _some(self._fits_one(each, other) for other in wanted.options)
            answers.append(None if answer is False and is_open and each != NONE else answer)
        return _every(answers)

    def _fits_one(self, given: Type, wanted: Type) -> bool | None:
        if given == wanted or wanted.name in _ANYTHING:
            return True
        if given.kind == wanted.kind == "literal":
            return False
        if given.kind == "literal":
            return False if wanted == NONE else None
        if given == NONE and wanted.kind == "literal":
            return False
        if given.kind != "named" or wanted.kind != "named" or given.name in _ANYTHING:
            return None
        if given.name == wanted.name:
            return self._arguments_fit(given, wanted)
        ancestors, complete = self._ancestors(given.name)
        if {wanted.name, wanted.name.rpartition(".")[2]} & ancestors:
            return None if wanted.arguments else True
        return False if complete and self._is_nominal(wanted.name, given) else None

    def _arguments_fit(self, given: Type, wanted: Type) -> bool | None:
        if len(given.arguments) != len(wanted.arguments):
            return False if tuple_length(given) and tuple_length(wanted) else None
        answer = _every(map(self.fits, given.arguments, wanted.arguments))
        # The variance of other classes is not known.
        return answer if given.name in self.conventions.supertypes else None

    def _ancestors(self, name: str) -> tuple[set[str], bool]:
        """The names of the types that it is of, and whether those are all."""
        supertypes = self.conventions.supertypes
        known = self.graph.cards_by_name.get(name) or self.graph.outside.get(name)
        word = self._standard(name)
        names = {
            each.removeprefix(self.conventions.standard_prefix)
            for each in (known.mro if known else [word or name])
        }
        names.update(*(supertypes.get(self._standard(each), ()) for each in list(names)))
        is_structural = isinstance(known, Card) and known.kind in ("protocol", "typeddict")
        return names, bool(word or (known and known.mro_complete and not is_structural))

    def _is_nominal(self, name: str, given: Type) -> bool:
        """Whether no other type fits it than those that are known to."""
        if card := self.graph.cards_by_name.get(name):
            return card.kind not in ("protocol", "typeddict") or given == NONE
        is_abstract = name.startswith(self.conventions.abstract_modules)
        return bool(self._standard(name)) and (not is_abstract or bool(self._standard(given.name)))

    def _standard(self, name: str) -> str:
        """Its key in `supertypes`, if it has one."""
        word = (
            name.rpartition(".")[2] if name.startswith(self.conventions.abstract_modules) else name
        )
        return word if word in self.conventions.supertypes else ""
