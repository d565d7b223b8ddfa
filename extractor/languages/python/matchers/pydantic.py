"""A pydantic model, and `create_model("Name", field=(int, 0))`."""

from extractor.languages.python.ledger import Call, Display
from extractor.languages.python.matchers.base import (
    CLASS_VAR,
    Matcher,
    ShapeOf,
    annotate,
    annotated,
    built,
    flags_in,
    inherited_slots,
    named,
)
from extractor.languages.python.resolving import ancestry
from extractor.languages.python.resolving.objects import PyClass, Shape
from extractor.languages.python.resolving.scopes import Place
from extractor.languages.python.resolving.values import Arguments, Lazy, Seq, Value, as_map, ready

_MODULES = ("pydantic", "pydantic.main", "pydantic.v1", "pydantic.v1.main")
_MODELS = frozenset(
    [
        *(f"{module}.BaseModel" for module in _MODULES),
        "pydantic.BaseSettings",
        "pydantic.RootModel",
        "pydantic.generics.GenericModel",
        "pydantic_settings.BaseSettings",
        "sqlmodel.SQLModel",
    ]
)


class Pydantic(Matcher):
    makers = tuple(f"{module}.create_model" for module in _MODULES)

    def make(self, callee: Value, arguments: Arguments, place: Place) -> Value:
        bases = named(place, "pydantic.BaseModel")
        if (given := arguments.get(None, "__base__")) and (base := given.get()) is not None:
            bases = base if isinstance(base, Seq) else Seq((given,))
        cls = built(arguments.value(0), "create-model-call", place, bases)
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
        if cls.marks or not ancestry.descends_from(cls, _MODELS):
            return None
        slots = inherited_slots(cls, shape_of, Pydantic)
        for slot, outermost in annotated(cls):
            if outermost != CLASS_VAR and slot.name[0] != "_" and slot.name != "model_config":
                slots[slot.name] = slot
        parents = [shape_of(p) for p in ancestry.bases(cls) if isinstance(p, PyClass)]
        options = {"frozen": ready(any("frozen" in parent.flags for parent in parents))}
        return Shape(
            "class", slots, flags_in({**options, **_config(cls), **cls.keywords}), Pydantic
        )


def _config(cls: PyClass) -> dict[str, Lazy]:
    for binding in cls.body().at("model_config")[:1]:
        if isinstance(expr := binding.value.expr, Call):
            return {k.name: binding.place.defer(k.value) for k in expr.keywords if k.name}
        if isinstance(expr, Display):
            return {str(key): item for key, item in as_map(binding.value.get()).entries.items()}
    return {}
