"""A pydantic model, and `create_model("Name", field=(int, 0))`."""

from extractor.languages.python.ledger import Function, Operation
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
from extractor.languages.python.semantics.builtins import contents
from extractor.languages.python.semantics.constants import truth
from extractor.languages.python.semantics.matching import Matcher, ShapeOf
from extractor.languages.python.semantics.methods import defined_in
from extractor.languages.python.semantics.objects import FieldSpec, PyClass, Shape, name_of
from extractor.languages.python.semantics.scopes import Binding, Place, value_of
from extractor.languages.python.semantics.values import (
    UNKNOWN,
    Arguments,
    Lazy,
    Map,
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
_RENAMING = (
    "alias_generator",
    "populate_by_name",
    "validate_by_name",
    "fields",
    "allow_population_by_field_name",
)


class Pydantic(Matcher):
    makers = tuple(f"{module}.create_model" for module in _MODULES)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = named(place, "pydantic.BaseModel")
        if (given := arguments.get(None, "__base__")) and (base := given.get()) is not None:
            bases = base if isinstance(base, Seq) else Seq((given,))
        cls = build_class(arguments.value(0), "create-model-call", place, bases)
        cls.body().open = arguments.open
        if config := arguments.get(None, "__config__"):
            cls.body().write("model_config", (Binding("model_config", config, place),))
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
        config = _config(cls)
        shape = record_shape("class", slots, Pydantic, config)
        if _accepts_other_input(cls, config, slots):
            return shape._replace(constructor="lenient")
        forbids = "extra" in config and config["extra"].get() == "forbid"
        return shape._replace(constructor="exact" if forbids else "extra-keywords")


def _config(cls: PyClass) -> dict[str, Lazy]:
    """Of its bases the last one counts most, whatever the MRO says. Version 1 follows the MRO."""
    bases = [each for each in ancestry.bases(cls) if isinstance(each, PyClass)]
    config: dict[str, Lazy] = {}
    for base in bases[::-1] if ancestry.descends_from(cls, _VERSION_1) else bases:
        config |= _config(base)
    return {**config, **_own_config(cls), **cls.keywords}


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
    return any("model_validator" in text or "root_validator" in text for text in decorators)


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


def _own_config(cls: PyClass) -> dict[str, Lazy]:
    """From `model_config`, or from an inner class `Config` and its bases."""
    if not (choices := cls.body().at("model_config") or cls.body().at("Config")):
        return {}
    value = value_of(choices)
    if isinstance(value, PyClass):
        owners = [each for each in ancestry.mro(value)[::-1] if isinstance(each, PyClass)]
        entries = {k: v for e in owners for k, v in as_map(contents(e.body())).entries.items()}
        value = Map(entries, open=not ancestry.is_complete(value))
    config = {str(key): item for key, item in as_map(value).entries.items()}
    if "allow_mutation" in config and ancestry.descends_from(cls, _VERSION_1):
        is_mutable = truth(config["allow_mutation"].get())
        config.setdefault("frozen", ready(UNKNOWN if is_mutable is None else not is_mutable))
    if isinstance(value, Map) and not value.open:
        return config
    untold = dict.fromkeys(["frozen", _RENAMING[0]], ready(UNKNOWN))
    return untold | config if isinstance(value, Map) else config | untold
