"""How one class differs from what it was."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from extractor.checks import wording
from extractor.checks.diff.consequences import Consequences
from extractor.checks.diff.report import Aspect, Consequence
from extractor.checks.diff.sides import Side, Sides
from extractor.graph.members import own_metaclass, written
from extractor.model.cards import Card, Field, Method


def aspects(old: Card, new: Card, sides: Sides, consequences: Consequences) -> Iterator[Aspect]:
    yield from _identity(old, new, sides)
    if not (_in_doubt(old, sides.before, new) or _in_doubt(new, sides.now, old)):
        yield from _ancestry(old, new, sides, consequences)
        yield from _nature(old, new)
        yield from _data(old, new)
    yield from _methods(old, new, consequences)


def _in_doubt(card: Card, side: Side, other: Card) -> bool:
    """Whether an unreadable file may hide an ancestor, and so its kind, flags and fields too."""
    return bool(side.unreadable) and not card.mro_complete and card.mro != other.mro


def _identity(old: Card, new: Card, sides: Sides) -> Iterator[Aspect]:
    same_unit = sides.unit_today(old.unit) == new.unit
    was = old.name if same_unit else f"{old.unit}:{old.name}"
    if old.short_name != new.short_name:
        yield Aspect("renamed", wording.renamed(was))
    elif old.name != new.name or not same_unit:
        yield Aspect("moved", wording.moved(was))
    elif old.module != new.module and sides.path_today.get(old.path) not in new.other_paths:
        yield Aspect("moved", wording.moved(old.path))
    elif old.public_name != new.public_name and not _any_unreadable(sides):
        phrase = wording.changed_fact("public name", [old.public_name], [new.public_name])
        yield Aspect("name", phrase)


def _any_unreadable(sides: Sides) -> bool:
    """A public name comes from other files, so a file that only one side can read may change it."""
    return sides.before.unreadable.keys() != sides.now.unreadable.keys()


def _ancestry(old: Card, new: Card, sides: Sides, consequences: Consequences) -> Iterator[Aspect]:
    def mixins(card: Card) -> list[str]:
        return [f"{mixin.how} {mixin.name}" for mixin in card.mixins]

    phrases = []
    if old.bases != new.bases and sides.ids_today(old.base_ids) != list(new.base_ids):
        phrases.append(wording.new_parents(old.bases, new.bases))
    old_mixins = [(m.how, *sides.ids_today([m.id])) for m in old.mixins]
    if mixins(old) != mixins(new) and old_mixins != [(m.how, m.id) for m in new.mixins]:
        phrases.append(wording.changed_fact("mixins", mixins(old), mixins(new)))
    for phrase in phrases:
        first = phrase is phrases[0]
        yield Aspect("parents", phrase, (*consequences.of_new_parents(old, new),) if first else ())
    is_own = own_metaclass(old, sides.before.graph) or own_metaclass(new, sides.now.graph)
    if is_own and new.metaclass not in (old.metaclass, sides.name_today(old.metaclass)):
        before, after = ([card.metaclass] if card.metaclass else [] for card in (old, new))
        yield Aspect("kind", wording.changed_fact("metaclass", before, after))


def _nature(old: Card, new: Card) -> Iterator[Aspect]:
    def flags(card: Card) -> set[str]:
        facts = {"an error": card.error, card.visibility: card.visibility != "public"}
        return {*card.flags, *(word for word, holds in facts.items() if holds)}

    if old.kind != new.kind:
        yield Aspect("kind", wording.changed_kind(old.kind, new.kind))
    if old.type_parameters != new.type_parameters:
        phrase = wording.changed_fact("type parameters", old.type_parameters, new.type_parameters)
        yield Aspect("kind", phrase)
    for flag in sorted(flags(old) ^ flags(new)):
        words = "slotted" if flag == "slots" else flag
        yield Aspect("flag", wording.changed_flag(words, now_set=flag in flags(new)))


def _data(old: Card, new: Card) -> Iterator[Aspect]:
    """An inherited field is reported once, at the class that declares it."""
    old_fields, new_fields = ({field.name: field for field in card.fields} for card in (old, new))
    for name in old_fields | new_fields:
        both = old_fields.get(name), new_fields.get(name)
        before, after = (written(field) if field else None for field in both)
        if before != after and any(field and field.origin is None for field in both):
            yield Aspect("field", wording.changed_member("field", before, after))

    order_before, order_after = _order(old.fields, new.fields), _order(new.fields, old.fields)
    if order_before != order_after:
        yield Aspect("field", wording.changed_fact("field order", order_before, order_after))

    old_attributes, new_attributes = _attributes(old), _attributes(new)
    for name in old_attributes | new_attributes:
        before, after = old_attributes.get(name), new_attributes.get(name)
        if before != after and name not in old_fields and name not in new_fields:
            yield Aspect("attribute", wording.changed_member("attribute", before, after))


def _order(fields: Sequence[Field], others: Sequence[Field]) -> list[str]:
    shared = {field.name for field in others if field.origin is None}
    return [field.name for field in fields if field.origin is None and field.name in shared]


def _attributes(card: Card) -> dict[str, str]:
    """What a method assigns to an instance is its own business."""
    return {
        found.name: written(found if found.scope == "class" else replace(found, default=None))
        for found in card.attributes
        if found.visibility != "private"
    }


def _methods(old: Card, new: Card, consequences: Consequences) -> Iterator[Aspect]:
    if old.methods == new.methods:
        return
    olds, news = ({(m.name, "class" in m.sorts): m for m in card.methods} for card in (old, new))
    added = news.keys() - olds.keys()
    for name, on_class in sorted(olds.keys() - news.keys()):
        if (name, not on_class) in added:  # It has become a class method, or ceased to be one.
            olds[name, not on_class] = olds.pop((name, on_class))
    for key in olds | news:
        was, now = olds.get(key), news.get(key)
        before, after = (_declaration(method) if method else None for method in (was, now))
        if before == after or all(_is_detail(method) for method in (was, now) if method):
            continue
        follows: list[Consequence] = []
        if now and "abstract" in now.sorts and not (was and "abstract" in was.sorts):
            follows += consequences.of_abstract_method(new, now.name)
        if was and now and was.signature != now.signature:
            follows += consequences.of_new_signature(new, now.name, was.signature)
        yield Aspect("method", wording.changed_member("method", before, after), tuple(follows))


def _is_detail(method: Method) -> bool:
    return method.visibility == "private" and "abstract" not in method.sorts


def _declaration(method: Method) -> str:
    visibility = "" if method.visibility == "public" else f"{method.visibility} "
    overloads = "".join(f"; overload {overload}" for overload in method.overloads)
    return visibility + written(method) + overloads
