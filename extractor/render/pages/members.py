"""A member of a class or module, as the values of its line."""

import re
from collections.abc import Iterator

from msgspec import Struct

from extractor.graph.members import Member, is_hook
from extractor.graph.public import is_public_member
from extractor.model.cards import Attribute, Card, Field, Method
from extractor.model.definitions import Constant, Function
from extractor.render.markdown import code
from extractor.render.pages.values import shortened, summary

_MAX_VALUE = 100
_MAX_SIGNATURE = 2000
# What the noun of a method says already.
_IMPLIED = re.compile(r"(\w+\.)*(abstract\w+|(class|static)method|property|overload|[sg]etter)")


class MemberView(Struct, frozen=True):
    noun: str
    """Such as "Field" or "Abstract class method"."""
    declaration: str
    """As source text, which is no Markdown."""
    notes: list[str]
    summary: str = ""

    @property
    def code(self) -> str:
        return code(self.declaration)


def design_members(card: Card) -> Iterator[Member]:
    """The public members and the hooks. A base with hooks documents its helpers for subclasses."""
    has_hooks = any(map(is_hook, card.methods))
    for member in sorted_members(card):
        is_helper = has_hooks and isinstance(member, Method) and member.summary
        if isinstance(member, Field):
            if is_public_member(member) or member.default is None:
                yield member
        elif member.generated_by:
            continue
        elif member.visibility != "private" or is_hook(member) or is_helper:
            yield member


def sorted_members(card: Card) -> Iterator[Member]:
    """Only the order of fields means something. An inherited one is on its own class's card."""
    yield from (field for field in card.fields if field.origin is None)
    attributes = (each for each in card.attributes if not each.generated_by)
    yield from sorted(attributes, key=lambda each: (each.scope, each.name))
    yield from sorted(card.methods, key=lambda each: (each.name != "__init__", each.name))


def member_view(member: Member, *, in_enum: bool = False, is_full: bool = False) -> MemberView:
    if isinstance(member, Method):
        return _callable_view(member, member.name, "method")
    if isinstance(member, Attribute):
        noun = "Class attribute" if member.scope == "class" else "Attribute"
        declared = member.type if is_full or not member.typed_in_method else None
        return MemberView(noun, _assignment(member.name, declared, member.default), [])
    noun = "Member" if in_enum else "Field"
    notes = ["optional"] * (member.required is False) + [*map(code, member.constraints)]
    return MemberView(noun, _assignment(member.name, member.type, member.default), notes)


def definition_view(each: Function | Constant, *, is_full: bool) -> MemberView:
    """The value of a constant is tuning more often than design."""
    if isinstance(each, Function):
        view = _callable_view(each, each.short_name, "function")
    else:
        declaration = _assignment(each.short_name, each.type, each.value if is_full else None)
        view = MemberView("Constant", declaration, [], summary(each.summary))
    if each.public_name != each.name:
        view.notes.insert(0, f"public as {code(each.public_name)}")
    return view


def _callable_view(each: Method | Function, name: str, noun: str) -> MemberView:
    words = [*each.sorts] if "property" in each.sorts else [*each.sorts, noun]
    notes = []
    if isinstance(each, Method):
        notes += [f"added by {each.generated_by}"] * bool(each.generated_by)
        notes += ["settable"] * each.has_setter
        notes += ["left to subclasses"] * (each.not_implemented and "abstract" not in each.sorts)
        notes += [each.visibility] * (each.visibility == "protected")
    notes += [
        code(shortened(f"@{decorator}", _MAX_VALUE))
        for decorator in each.written_decorators or each.decorators
        if not _IMPLIED.fullmatch(decorator)
    ]
    notes += [f"overload {code(shortened(form, _MAX_SIGNATURE))}" for form in each.overloads]
    if each.deprecated is not None:
        notes.append(f"**deprecated** {summary(each.deprecated)}".rstrip())
    declaration = shortened(name + each.signature, _MAX_SIGNATURE)
    return MemberView(" ".join(words).capitalize(), declaration, notes, summary(each.summary))


def _assignment(name: str, declared: str | None, value: str | None) -> str:
    typed = f"{name}: {shortened(declared, _MAX_SIGNATURE)}" if declared else name
    return f"{typed} = {shortened(value, _MAX_VALUE)}" if value else typed
