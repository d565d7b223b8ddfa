"""What it means that a class has lost a member, and which sites that breaks."""

from extractor.checks.diff import callers, overrides, untyped_uses
from extractor.checks.diff.drafts import Draft, breaks_if
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.diff.timing import calls_elsewhere
from extractor.checks.wording import Message
from extractor.graph.index import Index
from extractor.graph.members import ClassMember, Member, is_callable
from extractor.model.cards import Attribute, Card, Method
from extractor.model.conventions import Conventions


def judge_loss(
    draft: Draft, was: ClassMember, successor: str, old: Card, new: Card, sides: Sides
) -> None:
    """`successor` is its new name, if it has one."""
    graph, (owner, member), name = sides.now.graph, was, was.member.name
    conventions = graph.conventions(new.language)
    if name in conventions.constructors:
        draft.uncertain = bool(sides.new_unknowns(old, new))  # A metaclass may write one.
        return  # What a call of the class now takes is compared by itself.
    if _is_still_inherited(was, old, new, sides):
        if uncovered := graph.member(new, name):
            draft.explains.append((uncovered.owner.id, name))
        draft.sites += callers.of_uncovered(owner, name, sides)
        return
    draft.explains.append((owner.name, name))
    omissions = () if successor else graph.member_names(new).omissions
    bases = [each.name or "an unknown base" for each in omissions if each.cause == "ancestor"]
    catch_alls = sides.now.linker.unknowns(new) & conventions.catch_alls
    suppliers = sorted(sides.new_unknowns(old, new) | catch_alls)
    if is_callable(member):
        suppliers = [each for each in suppliers if not _gives_only_data(new, each, graph)]
    if is_set_elsewhere := not successor and _is_now_set_from_outside(was, sides):
        suppliers.append(sides.unit_today(owner.unit))
    draft.uncertain = bool(suppliers or bases)
    # A method that does not call the one of its base is seldom an override.
    if named := [*filter(None, suppliers), *(bases if isinstance(member, Attribute) else ())]:
        phrase = f"{draft.message.template}, unless {{}} supplies it"
        draft.message = Message(phrase, (*draft.message.quoted, named[0]))
    else:
        draft.reason = Why.MEMBER_REMOVED.of(name, _error_without(member, old, conventions))
    if not isinstance(member, Attribute) or member.scope == "class":
        draft.sites += overrides.of_lost_hook(owner, new, name, successor, sides)
    draft.sites += untyped_uses.reads_on_named_parameters(owner, name, sides)
    if not is_set_elsewhere:
        draft.sites += callers.idle_assignments(owner, name, sides)
    if isinstance(member, Method):
        effect = breaks_if(not draft.uncertain)
        draft.sites += callers.of_uncallable(owner, name, sides, Message("which is gone"), effect)
        draft.sites += untyped_uses.calls(owner, name, sides)
        if conventions.is_special(name):
            draft.sites += callers.operations(new, name, sides)
    if not is_callable(member):
        draft.sites += untyped_uses.reads(owner, name, sides)


def _is_still_inherited(was: ClassMember, old: Card, new: Card, sides: Sides) -> bool:
    """From outside the workspace, or from a class that a renamed override had covered."""
    name, graph = was.member.name, sides.now.graph
    if name in graph.conventions(new.language).class_members or sides.now.linker.has(new, name):
        return True
    overridden = was.member.overrides if isinstance(was.member, Method) else None
    if overridden in new.mro and overridden not in graph.cards_by_name:
        return True
    called = calls_elsewhere(was.id, sides.before.graph)
    has_unknown_base = not new.mro_complete and new.bases == old.bases
    return has_unknown_base and any(each.rpartition(".")[2] == name for each in called)


def _is_now_set_from_outside(was: ClassMember, sides: Sides) -> bool:
    """As where a method that set `self.size` has become a function that sets `rack.size`."""
    (owner, member), unit = was, sides.unit_today(was.owner.unit)
    if not (isinstance(member, Attribute) and member.scope == "instance"):
        return False

    def count(side: Side, unit: str) -> int:
        every = side.count_in(unit, f".{member.name} = ")
        return every and every - side.count_in(unit, f"self.{member.name} = ")

    return (now := count(sides.now, unit)) > 0 and now > count(sides.before, owner.unit)


def _gives_only_data(card: Card, catch_all: str, index: Index) -> bool:
    """One that is declared to give strings, say, does not stand in for a method."""
    found, data = index.member(card, catch_all), index.conventions(card.language).data_types
    declared = found.member.returns_value if found and isinstance(found.member, Method) else None
    return declared is not None and all(each.name in data for each in declared.options)


def _error_without(member: Member, card: Card, conventions: Conventions) -> str:
    if card.kind == "typeddict":
        return "KeyError"
    is_operator = isinstance(member, Method) and conventions.is_special(member.name)
    return "TypeError" if is_operator else conventions.missing_member_error
