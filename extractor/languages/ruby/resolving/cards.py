"""The card of one class or module."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from extractor.languages.ruby.ledger import REOPENING
from extractor.languages.ruby.prose import summary
from extractor.languages.ruby.resolving.ancestry import Ancestry
from extractor.languages.ruby.resolving.constants import Constant, Constants
from extractor.languages.ruby.resolving.layout import Layout
from extractor.languages.ruby.resolving.members import (
    Methods,
    constant_visibility,
    guarded_methods,
    methods_of,
    undefined_in,
    variables_of,
)
from extractor.languages.ruby.resolving.program import Place
from extractor.languages.ruby.resolving.standard import ROOTS
from extractor.model.cards import Attribute, Card, Field, Method, Mixin, Use, Variant, Visibility
from extractor.model.signatures import Parameter


class Cards:
    def __init__(
        self,
        constants: Constants,
        ancestry: Ancestry,
        layout: Layout,
        file_names: Mapping[str, str],
    ) -> None:
        self._constants = constants
        self._ancestry = ancestry
        self._layout = layout
        self._file_names = file_names
        self._methods: dict[Constant, Methods] = {}
        self._values: dict[tuple[str, str], list[Constant]] = defaultdict(list)
        self._hidden: set[tuple[str, str]] = set()
        for constant in constants.all():
            if constant.is_value:
                self._values[constant.unit, constant.owner_name].append(constant)
            for name, said in constant_visibility(p.site for p in constant.places).items():
                if said == "private":
                    self._hidden.add((constant.unit, f"{constant.name}::{name}"))

    def card(self, constant: Constant, uses: Sequence[Use]) -> Card:
        home, ancestry = self._layout.homes[constant], self._ancestry
        ancestors = ancestry.ancestors(constant)
        lineage = ancestry.lineage(constant)
        base = lineage.superclass
        bases = [base] if base and base.name != "Object" else []
        record = next((a for a in ancestors if a.kind in ("data", "struct")), None)
        adding = [home, *filter(self._layout.adds_to, constant.places)]
        methods = self._own_methods(constant, ancestors)
        is_gems_class = constant.is_from_gem and constant.kind != "module"
        visibility = self._visibility(constant)
        doc = next((place.site.doc for place in adding if summary(place.site.doc)), "")
        without_a_method = [
            Variant(
                f"not ({guard})",
                home.site.line,
                tuple(base.name for base in bases),
                tuple(method.name for method in methods if method.name != name),
            )
            for name, guard in guarded_methods(place.site for place in adding).items()
        ]
        return Card(
            name=constant.name,
            unit=constant.unit,
            id=constant.id,
            language=home.file.source.language,
            kind=(record or constant).kind or "class",
            form=REOPENING if constant.standard or is_gems_class else home.site.form,
            path=home.path,
            line=home.site.line,
            module=self._file_names[home.path],
            package=self._layout.package(constant.unit, constant.name),
            short_name=constant.short_name,
            public_name=constant.name,
            visibility=visibility,
            value=record is not None,
            error=any(ancestor.name == "Exception" for ancestor in ancestors),
            flags=("abstract",) if any("abstract" in method.sorts for method in methods) else (),
            summary=summary(doc),
            doc=doc,
            bases=tuple(base.name for base in bases),
            base_ids=tuple(base.id for base in bases),
            mixins=tuple(Mixin(how, module.name, module.id) for how, module in lineage.mixins),
            mro=tuple(ancestor.name for ancestor in ancestors),
            mro_ids=tuple(ancestor.id for ancestor in ancestors),
            mro_complete=ancestry.is_complete(constant),
            fields=_fields(record, constant) if record else (),
            attributes=self._attributes(constant),
            methods=methods,
            constructor=self.constructor(constant),
            to_implement=self._to_implement(ancestors),
            guard=_guard(constant),
            variants=(*map(_variant, constant.variants), *without_a_method),
            undefined=undefined_in(place.site for place in adding),
            other_paths=tuple(sorted({place.path for place in adding} - {home.path})),
            uses=tuple(uses),
        )

    def constructor(self, constant: Constant) -> tuple[Parameter, ...] | None:
        """What `new` takes. None for a module, and where Ruby or a gem decides."""
        if constant.kind == "module":
            return None
        ancestors = self._ancestry.ancestors(constant)
        for owner, on_class in self._ancestry.class_method_owners(constant):
            if (method := self.methods(owner).get(("new", on_class))) and method.line:
                return method.parameters
        for ancestor in ancestors:
            if (method := self.methods(ancestor).get(("initialize", False))) and method.line:
                return method.parameters
            if ancestor.kind in ("data", "struct"):
                default = "nil" if ancestor.kind == "struct" else None
                names = (field.name for field in _fields(ancestor, constant))
                return tuple(Parameter(name, default=default) for name in names)
            if ancestor.name == "Object":
                return ()
            is_builtin_class = ancestor.standard and ancestor.kind == "class"
            if is_builtin_class or not self._ancestry.lineage(ancestor).complete:
                break
        return None

    def _visibility(self, constant: Constant) -> Visibility:
        return "private" if (constant.unit, constant.name) in self._hidden else "public"

    def _attributes(self, constant: Constant) -> tuple[Attribute, ...]:
        values = [
            Attribute(c.short_name, "class", self._visibility(c), None, c.assignments[0].site.value)
            for c in self._values.get((constant.unit, constant.name), ())
        ]
        return (*values, *variables_of(place.site for place in constant.places))

    def methods(self, constant: Constant) -> Methods:
        """With those that Ruby gives it, which have no line."""
        if constant not in self._methods:
            known = constant.standard
            names = known.methods.split() if known and constant.name not in ROOTS else []
            own = methods_of(place.site for place in constant.places)
            self._methods[constant] = {(name, False): Method(name) for name in names} | own
        return self._methods[constant]

    def _own_methods(self, constant: Constant, ancestors: list[Constant]) -> tuple[Method, ...]:
        if not any(place.site.members for place in constant.places):
            return ()
        instance_side = [(above, False) for above in ancestors[ancestors.index(constant) + 1 :]]
        class_side = [
            o for o in self._ancestry.class_method_owners(constant) if o[0] is not constant
        ]
        methods = []
        for (name, singleton), method in methods_of(p.site for p in constant.places).items():
            owners = class_side if singleton else instance_side
            origin = next((o.name for o, side in owners if (name, side) in self.methods(o)), None)
            sorts = (*method.sorts, "class") if singleton else method.sorts
            methods.append(replace(method, sorts=sorts, overrides=origin))
        return tuple(methods)

    def _to_implement(self, ancestors: list[Constant]) -> tuple[str, ...]:
        nearest: Methods = {}
        for ancestor in reversed(ancestors):
            nearest |= self.methods(ancestor)
        return tuple(sorted({m.name for m in nearest.values() if "abstract" in m.sorts}))


def _fields(record: Constant, constant: Constant) -> tuple[Field, ...]:
    names = next((place.site.fields for place in record.places if place.site.maker), ())
    return tuple(Field(name, origin=None if record is constant else record.name) for name in names)


def _guard(constant: Constant) -> str | None:
    guards = [place.site.guard for place in constant.places if place.site.form != REOPENING]
    return guards[0].text if guards and guards[0] and all(guards) else None


def _variant(place: Place) -> Variant:
    site = place.site
    names = dict.fromkeys(name for name, _ in methods_of([site]))
    guard = site.guard.text if site.guard else ""
    return Variant(guard, site.line, (site.base,) if site.base else (), tuple(names))
