"""A pydantic model, and `create_model("Name", field=(int, 0))`."""

from extractor.languages.python.ledger import Call, Display, Function, Operation
from extractor.languages.python.matchers.base import (
    CLASS_VAR,
    annotate,
    annotated,
    build_class,
    field_option,
    named,
    record_shape,
)
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.methods import defined_in
from extractor.languages.python.semantics.objects import FieldSpec, PyClass, Shape, name_of
from extractor.languages.python.semantics.scopes import Place
from extractor.languages.python.semantics.values import (
    Arguments,
    Lazy,
    Seq,
    Value,
    as_map,
    as_seq,
    ready,
)
from extractor.languages.python.spelling import spell

_MODULES = ("pydantic", "pydantic.main", "pydantic.v1", "pydantic.v1.main")
_ROOT_MODELS = ("pydantic.RootModel", "pydantic.root_model.RootModel")
_VERSION_1 = ("pydantic.v1.BaseModel", "pydantic.v1.main.BaseModel")
_MODELS = frozenset(
    [
        *(f"{module}.BaseModel" for module in _MODULES),
        "pydantic.BaseSettings",
        *_ROOT_MODELS,
        "pydantic.generics.GenericModel",
        "pydantic_settings.BaseSettings",
        "sqlmodel.SQLModel",
    ]
)
_LENIENT_MODELS = [name for name in _MODELS if not name.endswith(("BaseModel", "GenericModel"))]
_RENAMING = ("alias_generator", "populate_by_name", "validate_by_name")


class Pydantic(Matcher):
    makers = tuple(f"{module}.create_model" for module in _MODULES)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = named(place, "pydantic.BaseModel")
        if (given := arguments.get(None, "__base__")) and (base := given.get()) is not None:
            bases = base if isinstance(base, Seq) else Seq((given,))
        cls = build_class(arguments.value(0), "create-model-call", place, bases)
        cls.body().open = arguments.open
        for name, item in arguments.named.items():
            if not name.startswith("_"):
                pair = item.get()
                annotate(
                    cls,
                    name,
                    *(pair.items[:2] if isinstance(pair, Seq) and pair.items else (item,)),
                )
        return cls

    def shape(self, cls: PyClass, shape_of: ShapeOf) -> Shape | None:
        if cls.decorations or not ancestry.descends_from(cls, _MODELS):
            return None
        slots = _inherited_slots(cls, shape_of) | _own_slots(cls)
        parents = [shape_of(p) for p in ancestry.bases(cls) if isinstance(p, PyClass)]
        options = {"frozen": ready(any("frozen" in parent.flags for parent in parents))}
        config = {**options, **_inherited_config(cls)}
        shape = record_shape("class", slots, Pydantic, config)
        if _accepts_other_input(cls, config, slots):
            return shape._replace(constructor="lenient")
        forbids = "extra" in config and config["extra"].get() == "forbid"
        return shape._replace(constructor="exact" if forbids else "extra-keywords")


def _inherited_config(cls: PyClass) -> dict[str, Lazy]:
    config: dict[str, Lazy] = {}
    for owner in reversed(ancestry.mro(cls)):
        if isinstance(owner, PyClass):
            config |= {**_config(owner), **owner.keywords}
    return config


def _accepts_other_input(
    cls: PyClass, config: dict[str, Lazy], fields: dict[str, FieldSpec]
) -> bool:
    """Settings come from the environment, and aliases and validators may rename keywords."""
    if ancestry.descends_from(cls, _LENIENT_MODELS) or not config.keys().isdisjoint(_RENAMING):
        return True
    for field in fields.values():
        is_described = field.type and "Field(" in field.type
        if is_described or field_option(field.owner, field.name, "validation_alias", None):
            return True
    owners = [each for each in ancestry.mro(cls) if isinstance(each, PyClass)]
    functions = [function.node for owner in owners for function in defined_in(owner.body())]
    decorators = [
        spell(d) for node in functions if isinstance(node, Function) for d in node.decorators
    ]
    return any(owner.body().at("Config") for owner in owners) or any(
        "model_validator" in text or "root_validator" in text for text in decorators
    )


def _inherited_slots(cls: PyClass, shape_of: ShapeOf) -> dict[str, FieldSpec]:
    """Since version 2, the annotations of a plain mixin are fields too."""
    ancestors = [each for each in ancestry.mro(cls)[1:] if isinstance(each, PyClass)]
    if ancestors and len(ancestry.bases(cls)) == 1 and shape_of(ancestors[0]).family is Pydantic:
        return dict(shape_of(ancestors[0]).slots)
    takes_mixins = not ancestry.descends_from(cls, _VERSION_1)
    slots: dict[str, FieldSpec] = {}
    for ancestor in reversed(ancestors):
        if takes_mixins or ancestry.descends_from(ancestor, _MODELS):
            slots |= _own_slots(ancestor)
    return slots


def _own_slots(cls: PyClass) -> dict[str, FieldSpec]:
    slots = {}
    for base in as_seq(cls.bases.get()).items:
        if name_of(ancestry.class_in(base.get())) in _ROOT_MODELS:
            root_type = spell(base.expr.operands[-1]) if isinstance(base.expr, Operation) else None
            slots["root"] = FieldSpec("root", cls, root_type)
    for slot, outermost in annotated(cls):
        is_shared = outermost == CLASS_VAR or (outermost == "typing.Final" and slot.default)
        if not is_shared and slot.name[:1] != "_" and slot.name != "model_config":
            alias = field_option(cls, slot.name, "alias", None)
            slots[slot.name] = slot._replace(
                keyword_only=True, alias=alias if isinstance(alias, str) else None
            )
    return slots


def _config(cls: PyClass) -> dict[str, Lazy]:
    for binding in cls.body().at("model_config")[:1]:
        if isinstance(expr := binding.value.expr, Call):
            return {k.name: binding.place.defer(k.value) for k in expr.keywords if k.name}
        if isinstance(expr, Display):
            return {str(key): item for key, item in as_map(binding.value.get()).entries.items()}
    return {}
