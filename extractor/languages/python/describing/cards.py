"""Write the card of each registered class."""

from collections import defaultdict
from collections.abc import Iterator

from extractor.languages.python.describing.abstract import AbstractMethods, are_enforced
from extractor.languages.python.describing.members import Members, visibility
from extractor.languages.python.describing.public import PublicNames
from extractor.languages.python.describing.registry import ERROR_ROOT, Entry, Registry
from extractor.languages.python.describing.uses import Uses
from extractor.languages.python.describing.variants import variants
from extractor.languages.python.docstrings import summary
from extractor.languages.python.ledger import Call
from extractor.languages.python.matchers import shape_of
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.objects import PyClass, name_of
from extractor.languages.python.resolving.program import Program
from extractor.languages.python.resolving.values import Alias, Outside, as_seq
from extractor.languages.python.spelling import spell
from extractor.model.cards import Card, Field, Flag
from extractor.model.tree import Gap, GapKind


class Cards:
    def __init__(self, program: Program, registry: Registry, uses: Uses) -> None:
        self.gaps: list[Gap] = []
        self._registry, self._uses = registry, uses
        self._members = Members(lambda cls: registry.refer(cls)[0])
        self._abstract = AbstractMethods(self._members)
        self._public = PublicNames(program, registry)
        self._nested: dict[Entry | None, set[str]] = defaultdict(set)
        for entry in registry.entries.values():
            self._nested[entry.outer].add(entry.name.rpartition(".")[2])

    def card(self, entry: Entry) -> Card:
        cls, module, refer = entry.cls, entry.module, self._registry.refer
        assert module.file
        lineage, shape = ancestry.lineage(cls), shape_of(cls)
        inherited = ancestry.inherited(cls)
        short_name = entry.name.rpartition(".")[2]
        self._note_gaps(entry, short_name, module.file.path)
        parents = [refer(base) for base in lineage.bases]
        mro_names, mro_ids = zip(*[refer(ancestor) for ancestor in lineage.mro], strict=True)
        is_error = ancestry.descends_from(cls, ERROR_ROOT)
        decorators = tuple(_decorators(cls))
        to_implement = self._abstract.of(cls)
        fields = [
            Field(
                slot.name,
                slot.type,
                slot.default,
                None if slot.owner is cls else refer(slot.owner)[0],
            )
            for slot in shape.slots.values()
            if slot.real
        ]
        flags: dict[Flag, object] = {
            "abstract": to_implement and are_enforced(cls),
            "final": "typing.final" in decorators,
            "frozen": "frozen" in shape.flags,
            "slots": "slots" in shape.flags or cls.body().at("__slots__"),
            "unnamed": not entry.is_named,
        }
        shown = self._nested[entry].union(field.name for field in fields)
        is_from_factory = cls.statement and cls.place.scope.caller
        return Card(
            name=entry.name,
            unit=module.file.unit,
            id=entry.id,
            language="python",
            kind=shape.kind,
            form="factory-call" if is_from_factory else cls.form,
            path=module.file.path,
            line=entry.place.line,
            module=module.name,
            package=module.package,
            short_name=short_name,
            public_name=self._public.of(entry),
            visibility=visibility(short_name),
            local="<locals>" in entry.name,
            value=shape.kind in ("dataclass", "namedtuple")
            and not (is_error or _looks_like_error(cls)),
            error=is_error,
            flags=tuple([flag for flag, holds in flags.items() if holds]),
            decorators=decorators,
            metaclass=refer(lineage.metaclass)[0] if lineage.metaclass else None,
            type_parameters=_type_parameters(cls),
            summary=_summary(cls),
            bases=tuple([name for name, _ in parents]),
            base_ids=tuple([known_as for _, known_as in parents]),
            mro=mro_names,
            mro_ids=mro_ids,
            mro_complete=lineage.complete,
            fields=tuple(fields),
            attributes=self._members.attributes(cls, inherited, shown),
            methods=self._members.methods(cls, inherited, entry.place),
            to_implement=to_implement,
            guard=entry.place.branch.guard or None,
            variants=variants(entry, self._registry, self._members),
            uses=self._uses.of_class(cls, self._members.functions(cls).items()),
        )

    def _note_gaps(self, entry: Entry, name: str, path: str) -> None:
        found: list[tuple[str, GapKind]] = [
            (p, "ancestry") for p in ancestry.lineage(entry.cls).problems
        ]
        if entry.cls.body().open:
            found.append(("some of its members are only known at run time", "members"))
        self.gaps += [Gap(path, entry.place.line, f"`{name}`: {why}", kind) for why, kind in found]


def _decorators(cls: PyClass) -> Iterator[str]:
    for each in cls.statement.decorators if cls.statement else ():
        callee = each.callee if isinstance(each, Call) else each
        yield name_of(cls.place.evaluate(callee)) or spell(callee)


def _looks_like_error(cls: PyClass) -> bool:
    """Of a third-party ancestor, only the name is known."""
    return any(
        isinstance(each, Outside)
        and not each.mro
        and each.name.endswith(("Error", "Exception", "Warning"))
        for each in ancestry.mro(cls)
    )


def _type_parameters(cls: PyClass) -> tuple[str, ...]:
    """Those after its name, or else those of `Generic[...]` or `Protocol[...]`."""
    if cls.statement and cls.statement.type_parameters:
        return cls.statement.type_parameters
    for item in as_seq(cls.bases.get()).items:
        base = item.get()
        if isinstance(base, Alias) and name_of(base.origin) in (
            ancestry.GENERIC,
            ancestry.PROTOCOL,
        ):
            text = spell(item.expr or "", 400)
            if text.endswith("]"):
                return tuple(text.partition("[")[2][:-1].split(", "))
    return ()


def _summary(cls: PyClass) -> str:
    for binding in cls.body().at("__doc__")[:1]:
        if isinstance(text := binding.value.get(), str):
            return summary(text)
    return cls.statement.summary if cls.statement else ""
