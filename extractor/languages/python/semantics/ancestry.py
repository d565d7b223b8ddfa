"""Bases, MRO and metaclass, as CPython works them out.

class Cold(Generic[T], Bin[T])     has the one base `Bin`: a later alias brings `Generic`
class Prices(Dict[str, int])       has the bases `dict` and `Generic`
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from extractor.languages.python.semantics.c3 import merge
from extractor.languages.python.semantics.objects import (
    Class,
    Lineage,
    PyClass,
    WithMetaclass,
    name_of,
)
from extractor.languages.python.semantics.standard import Library
from extractor.languages.python.semantics.values import (
    Alias,
    Either,
    Lazy,
    Outside,
    Unknown,
    Value,
    as_seq,
    outcomes,
)
from extractor.languages.python.spelling import spell_briefly

GENERIC, PROTOCOL = "typing.Generic", "typing.Protocol"
NAMED_TUPLE, TYPED_DICT = "typing.NamedTuple", "typing.TypedDict"
MAX_DEPTH = 1200
"""Generations of the tree's own classes. Each card lists its MRO, so the cost is quadratic."""

_PENDING = Lineage((), (), complete=False)


def lineage(cls: PyClass) -> Lineage:
    if cls.lineage is None:
        cls.lineage = _PENDING
        cls.lineage = _Derivation(cls).lineage()
    return cls.lineage


def mro(cls: Class) -> Sequence[Class]:
    return (lineage(cls).mro if isinstance(cls, PyClass) else cls.mro) or (cls,)


def bases(cls: Class) -> Sequence[Class]:
    return lineage(cls).bases if isinstance(cls, PyClass) else cls.bases


def is_complete(cls: Class) -> bool:
    return lineage(cls).complete if isinstance(cls, PyClass) else bool(cls.mro)


def metaclass(cls: Class) -> Class | None:
    return lineage(cls).metaclass if isinstance(cls, PyClass) else cls.metaclass


def descends_from(value: Value, names: Collection[str]) -> bool:
    """Whether it is a class with one of these names, or has such an ancestor."""
    if isinstance(value, Outside):
        return any(each.name in names for each in mro(value))
    if not isinstance(value, PyClass):
        return False
    if not value.ancestor_names:
        found = frozenset(map(name_of, mro(value)))
        if value.lineage is _PENDING:
            return not found.isdisjoint(names)
        value.ancestor_names = found
    return not value.ancestor_names.isdisjoint(names)


def inherited(cls: PyClass) -> Mapping[str, Class]:
    """For each name that its ancestors define, the nearest that does."""
    parents = lineage(cls).bases
    if len(parents) == 1 and isinstance(parents[0], PyClass):
        return _offered(parents[0])
    return {name: owner for owner in reversed(mro(cls)[1:]) for name in _own_names(owner)}


def _offered(cls: PyClass) -> Mapping[str, Class]:
    if cls.offered is None:
        cls.offered = {**inherited(cls), **dict.fromkeys(_own_names(cls), cls)}
    return cls.offered


def _own_names(cls: Class) -> Collection[str]:
    return cls.body().current if isinstance(cls, PyClass) else cls.members


def class_in(value: Value) -> Class | None:
    """The class that it stands for as a base. Of undecided ones, the likeliest."""
    for each in outcomes(value):
        origin = each.origin if isinstance(each, Alias) else each
        if isinstance(origin, (PyClass, Outside)):
            return origin
    return None


class _Derivation:
    def __init__(self, cls: PyClass) -> None:
        self._cls = cls
        self._library: Library = cls.place.interpreter.library
        self._problems: list[str] = []
        self._cycle: set[PyClass] = set()
        self._depth = 0
        self._metaclass = cls.keywords.get("metaclass")

    def lineage(self) -> Lineage:
        cls, root = self._cls, self._library.object
        written = self._written(cls.bases)
        if cls.statement and cls.statement.type_parameters:
            written.append(Alias(self._library.standard_class(GENERIC)))
        entries = [entry for at in range(len(written)) for entry in self._entries(written, at)]
        markers = frozenset({NAMED_TUPLE, TYPED_DICT}.intersection(map(name_of, entries)))
        parents = self._without_markers(entries) if markers else entries
        if len(set(parents)) < len(parents):
            self._problems.append("it has one base twice")
            parents = list(dict.fromkeys(parents))
        lines = [line if (line := mro(p))[-1] is root else (*line, root) for p in parents]
        if any(TYPED_DICT in lineage(p).markers for p in parents if isinstance(p, PyClass)):
            markers |= {TYPED_DICT}
        ancestors, consistent = merge(lines or [(root,)])
        if not consistent and TYPED_DICT not in markers:
            self._problems.append("its bases have no consistent order (MRO)")
        return Lineage(
            () if parents == [root] else tuple(parents),
            (cls, *ancestors),
            not self._problems and all(map(is_complete, parents)),
            self._most_derived_metaclass(parents),
            markers,
            tuple(self._problems),
            frozenset(self._cycle),
            self._depth + 1,
        )

    def _written(self, sequence: Lazy) -> list[Value]:
        """The bases that can be named. Each other one is a problem."""
        value = sequence.get()
        if isinstance(value, Either):
            self._problems.append(f"{_quoted('the bases', sequence)} depend on a condition")
            value = value.options[0].value
        items = as_seq(value)
        if items.open:
            self._problems.append(f"{_quoted('the bases', sequence)} cannot be read")
        found: list[Value] = []
        for item in items.items:
            value = item.get()
            if isinstance(value, WithMetaclass):
                self._metaclass = value.metaclass
                found += self._written(Lazy(None, item.expr, value.bases))
            elif self._is_usable(item):
                found.append(next(each for each in outcomes(value) if class_in(each)))
        return found

    def _is_usable(self, item: Lazy) -> bool:
        value, base = item.get(), class_in(item.get())
        problem = ""
        if base is None:
            why = value.reason if isinstance(value, Unknown) else ""
            problem = f"cannot be named: {why}" if why else "is only known at run time"
        elif isinstance(base, PyClass) and (waiting := _waiting(base)):
            self._cycle |= waiting
            base, problem = None, "inherits from it in turn (a cycle)"
        elif isinstance(base, PyClass) and lineage(base).depth >= MAX_DEPTH:
            base, problem = None, f"is past the limit of {MAX_DEPTH:,} generations"
            self._depth = MAX_DEPTH
        elif isinstance(base, Outside) and base.absent:
            problem = f"is `{base.name}`, whose source is not in the tree"
        elif isinstance(value, Either) and len({class_in(v) for v in outcomes(value)}) > 1:
            problem = "depends on a condition that cannot be decided"
        if isinstance(base, PyClass):
            self._depth = max(self._depth, lineage(base).depth)
        if problem:
            self._problems.append(f"{_quoted('the base', item)} {problem}")
        return base is not None

    def _entries(self, written: Sequence[Value], at: int) -> Iterator[Class]:
        """What `__mro_entries__` would give."""
        value, later = written[at], written[at + 1 :]
        origin = class_in(value)
        assert origin is not None
        if isinstance(value, Alias) and value.named:
            if origin not in written:
                yield origin
            if not any(_is_typing_alias(b) or descends_from(b, (GENERIC,)) for b in later):
                yield self._library.standard_class(GENERIC)
        elif isinstance(value, Alias) and name_of(origin) == GENERIC:
            if PROTOCOL not in map(name_of, written) and not any(map(_is_typing_alias, later)):
                yield origin
        else:
            yield origin

    def _without_markers(self, entries: list[Class]) -> list[Class]:
        get = self._library.standard_class
        parents = [get("builtins.tuple") if name_of(e) == NAMED_TUPLE else e for e in entries]
        declared = [parent for parent in parents if name_of(parent) != TYPED_DICT]
        if len(declared) < len(parents) and not any(isinstance(p, PyClass) for p in declared):
            declared.append(get("builtins.dict"))
        return declared

    def _most_derived_metaclass(self, parents: Sequence[Class]) -> Class | None:
        winner = class_in(self._metaclass.get()) if self._metaclass else None
        for candidate in map(metaclass, parents):
            if candidate and (winner is None or winner in mro(candidate)):
                winner = candidate
        return None if name_of(winner) == "builtins.type" else winner


def _waiting(base: PyClass) -> set[PyClass]:
    return {cls for cls in (base, *lineage(base).cycle) if cls.lineage is _PENDING}


def _is_typing_alias(value: Value) -> bool:
    """`list[int]` is none: only what `Generic` subscripts."""
    if not isinstance(value, Alias):
        return False
    origin = class_in(value)
    if value.named or origin is None or not is_complete(origin):
        return True
    for owner in mro(origin):
        if name_of(owner) == GENERIC:
            return True
        if isinstance(owner, Outside) and "__class_getitem__" in owner.members:
            break
    return False


def _quoted(words: str, item: Lazy) -> str:
    return f"{words} `{spell_briefly(item.expr, 60)}`" if item.expr is not None else words
