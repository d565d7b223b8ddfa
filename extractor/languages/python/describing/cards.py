"""Write the card of each registered class."""

from collections import defaultdict

from extractor.languages.python.deprecation import deprecation_note
from extractor.languages.python.describing import evaluated
from extractor.languages.python.describing.abstract import AbstractMethods
from extractor.languages.python.describing.constructors import constructor_of, type_of_field
from extractor.languages.python.describing.flags import flags_of
from extractor.languages.python.describing.members import Members
from extractor.languages.python.describing.served import served_by
from extractor.languages.python.describing.signatures import (
    deprecation,
    notice_of_decorators,
)
from extractor.languages.python.describing.variants import variants
from extractor.languages.python.docstrings import cleaned, summary
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.matching import shape_of
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.modifiers import decorator_names
from extractor.languages.python.semantics.objects import PyClass, name_of
from extractor.languages.python.semantics.registry import ERROR_ROOT, Entry
from extractor.languages.python.semantics.values import Alias, Outside, as_seq
from extractor.languages.python.spelling import spell, type_parameter
from extractor.model.cards import Card, Field, Use
from extractor.model.signatures import visibility
from extractor.model.tree import Gap, GapKind
from extractor.model.types import text_of


class Cards:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._registry = registry = inference.symbols.registry
        self._abstract = AbstractMethods()
        self._nested: dict[Entry | None, set[str]] = defaultdict(set)
        for entry in registry.entries.values():
            self._nested[entry.outer].add(entry.name.rpartition(".")[2])

    def card(self, entry: Entry, uses: tuple[Use, ...]) -> Card:
        cls, module, refer = entry.cls, entry.module, self._registry.refer
        assert module.file
        lineage, shape = ancestry.lineage(cls), shape_of(cls)
        members, annotations = (
            Members(cls, entry.place, self._inference),
            self._inference.annotations,
        )
        constructor, doc = constructor_of(cls, annotations), _doc(cls)
        short_name = entry.name.rpartition(".")[2]
        parents = [refer(base) for base in lineage.bases]
        mro_names, mro_ids = zip(*[refer(ancestor) for ancestor in lineage.mro], strict=True)
        is_error = ancestry.descends_from(cls, ERROR_ROOT)
        decorators = cls.statement.decorators if cls.statement else ()
        to_implement = self._abstract.of(cls)
        is_enum = shape.kind == "enum"
        values = evaluated.of_enum(cls, [*shape.slots]) if is_enum else {}
        fields = [
            Field(
                slot.name,
                slot.type,
                slot.default,
                None if slot.owner is cls else refer(slot.owner)[0],
                text_of(declared := type_of_field(slot, annotations)),
                slot.required,
                type_value=declared,
                evaluated=values.get(slot.name)
                if is_enum
                else evaluated.of_field(slot.owner, slot.name),
            )
            for slot in shape.slots.values()
            if slot.real
        ]
        flags, generics = flags_of(cls, to_implement), self._inference.generics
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
            public_name=entry.name,
            visibility=visibility(short_name),
            local="<locals>" in entry.name,
            value=shape.kind in ("dataclass", "namedtuple")
            and not (is_error or _looks_like_error(cls)),
            error=is_error,
            flags=flags if entry.is_named else (*flags, "unnamed"),
            unknown_flags=tuple(sorted(shape.unknown_flags)),
            decorators=decorator_names(decorators, cls.place),
            written_decorators=tuple([spell(each) for each in decorators]),
            metaclass=refer(lineage.metaclass)[0] if lineage.metaclass else None,
            type_parameters=_type_parameters(cls),
            summary=summary(doc),
            doc=doc,
            deprecated=_deprecation(cls, doc),
            bases=tuple([name for name, _ in parents]),
            base_ids=tuple([known_as for _, known_as in parents]),
            base_types=tuple([base.type for base in generics.bases_of(cls)]),
            type_variables=generics.parameters_of(cls),
            mro=mro_names,
            mro_ids=mro_ids,
            mro_complete=lineage.complete,
            fields=tuple(fields),
            attributes=members.attributes(shown),
            methods=members.methods(),
            served=served_by(cls.body()),
            constructor=constructor.parameters,
            constructor_lenient=constructor.lenient,
            to_implement=to_implement,
            guard=entry.place.branch.guard or None,
            variants=variants(entry, self._registry, self._abstract, self._attribute_names, _doc),
            uses=uses,
        )

    def _attribute_names(self, cls: PyClass) -> tuple[str, ...]:
        """Its own, with its own fields."""
        own = [
            slot.name for slot in shape_of(cls).slots.values() if slot.real and slot.owner is cls
        ]
        others = Members(cls, cls.place, self._inference).attributes(own)
        return (*own, *(attribute.name for attribute in others))

    def gaps(self, entry: Entry) -> list[Gap]:
        assert entry.module.file
        found: list[tuple[str, GapKind]] = [
            (p, "ancestry") for p in ancestry.lineage(entry.cls).problems
        ]
        if entry.cls.body().open:
            found.append(("some of its members are only known at run time", "members"))
        path, name = entry.module.file.path, entry.name.rpartition(".")[2]
        return [Gap(path, entry.place.line, f"`{name}`: {why}", kind) for why, kind in found]


def _deprecation(cls: PyClass, doc: str) -> str | None:
    """A class whose constructor is deprecated is so too."""
    notices = [
        notice_of_decorators(cls.statement.decorators, cls.place) if cls.statement else None,
        deprecation_note(doc),
        deprecation(methods_of(cls)["__init__"]) if "__init__" in methods_of(cls) else None,
    ]
    return next((notice for notice in notices if notice is not None), None)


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
        return tuple([type_parameter(each) for each in cls.statement.type_parameters])
    for item in as_seq(cls.bases.get()).items:
        base = item.get()
        if isinstance(base, Alias) and name_of(base.origin) in (
            ancestry.GENERIC,
            ancestry.PROTOCOL,
        ):
            text = spell(item.expr or "")
            if text.endswith("]"):
                return tuple(text.partition("[")[2][:-1].split(", "))
    return ()


def _doc(cls: PyClass) -> str:
    for binding in cls.body().at("__doc__")[:1]:
        if isinstance(text := binding.value.get(), str):
            return cleaned(text)
    return cls.statement.doc if cls.statement else ""
