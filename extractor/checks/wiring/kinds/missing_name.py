"""An import, an attribute or a dotted string leads to a workspace name that does not exist."""

from collections.abc import Iterator
from functools import partial

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Doubt, Problem
from extractor.checks.wiring.suggestions import with_nearest
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.sites import MissingName

HAS_NO = "{} has no {}"
_SIGNS_OF_ANOTHER_CLASS = 3
"""If an object lacks so many members, the annotation that gives its class is what is wrong."""


def missing_names(linker: Linker) -> Iterator[Problem]:
    lacked = grouped(((m.path, m.owner_id), m.name) for m in linker.model.missing_names)
    for missing in linker.model.missing_names:
        is_in_doubt = not missing.certain and linker.least is Certainty.CERTAIN
        if is_in_doubt or missing.path not in linker.judged:
            continue
        card = linker.graph.cards.get(missing.owner_id or "")
        certainty = _of_member(missing, card, linker) if card else _of_global(missing, linker)
        if card and certainty is Certainty.CERTAIN and _is_left_to_tests(missing, linker):
            certainty = Certainty.LIKELY
        is_declared = (
            card and missing.virtual and linker.class_around(missing.user, missing.path) is not card
        )
        if (
            is_declared
            and len(set(lacked[missing.path, missing.owner_id])) >= _SIGNS_OF_ANOTHER_CLASS
        ):
            certainty = min(certainty, Certainty.LIKELY)
        message = Message(HAS_NO, (missing.owner, missing.name))
        if certainty is linker.least is Certainty.CERTAIN:  # `diff` knows what became of the name.
            message = with_nearest(message, missing.name, _choices(missing, card, linker))
        at = missing.path, missing.line, missing.user
        owner = card.id if card else missing.owner
        yield Problem(
            "missing-name",
            message,
            *at,
            owner,
            missing.name,
            certainty,
            raises=_runs(missing, linker),
            doubt=_doubt(missing, card, linker),
        )


def _doubt(missing: MissingName, card: Card | None, linker: Linker) -> Doubt:
    if missing.tolerated:
        return "ready" if missing.raises else ""
    if not card or missing.raises or missing.how != "attribute":
        return ""
    return "" if any(linker.has(each, missing.name) for each in linker.family(card)) else "seen"


def _runs(missing: MissingName, linker: Linker) -> bool:
    """An import for type checkers does not."""
    imports = linker.graph.modules[missing.path].imports
    return missing.raises and not any(i.type_only and i.line == missing.line for i in imports)


def _is_left_to_tests(missing: MissingName, linker: Linker) -> bool:
    """Code that is not installed may be a helper of tests, and rely on what they set up."""
    return missing.path in linker.graph.loose and missing.name in linker.files.set_outside()


def _as_the_language_sees_it(missing: MissingName) -> Certainty:
    if missing.tolerated:
        return Certainty.POSSIBLE
    return Certainty.CERTAIN if missing.certain else Certainty.LIKELY


def _of_global(missing: MissingName, linker: Linker) -> Certainty:
    certainty = _as_the_language_sees_it(missing)
    module = linker.graph.module_named(missing.owner, linker.graph.unit_of[missing.path])
    if certainty is not Certainty.CERTAIN or not module:
        return certainty
    imports = [i for i in linker.graph.modules[missing.path].imports if i.line == missing.line]
    if module.package != module.name:
        # A folder that is no package gives way to an installed package of its name.
        is_shadowed = not module.parents and any(each.path is None for each in imports)
        return Certainty.LIKELY if is_shadowed and "." in module.name else certainty
    if linker.may_exist_unread(module.language, f"{module.name}.{missing.name}"):
        return Certainty.POSSIBLE
    # `diff` knows more: that the branch did not run before, or that the import worked.
    is_guarded = linker.least is Certainty.CERTAIN and any(each.guarded for each in imports)
    if is_guarded or linker.may_be_generated(module, missing.name):
        return Certainty.LIKELY
    return certainty


def _of_member(missing: MissingName, card: Card, linker: Linker) -> Certainty:
    certainty = _as_the_language_sees_it(missing)
    # A constructor may hand out an object of a subclass.
    may_be_subclass = missing.virtual or linker.graph.member(card, "__new__")
    if not may_be_subclass or certainty is Certainty.POSSIBLE:
        return certainty
    family = linker.family(card)
    supplies = partial(_supplies, name=missing.name, asked=card, linker=linker)
    if any(map(supplies, family)):
        is_met = any(linker.is_used_as_it_is(each) and not supplies(each) for each in family)
        return Certainty.LIKELY if is_met else Certainty.POSSIBLE
    if linker.class_around(missing.user, missing.path) is card:
        is_whole = any(_stands_alone(each, linker) for each in family)
    else:  # Else the object must be of a class that is not in the workspace.
        is_whole = card.kind != "protocol" and not all(each.to_implement for each in family)
    is_known = is_whole and not any(map(linker.unknowns, family[1:]))
    return certainty if is_known else Certainty.LIKELY


def _supplies(card: Card, name: str, asked: Card, linker: Linker) -> bool:
    """If the class that was asked has the name itself, then `super()` was asked, behind it."""
    declarers = list(linker.graph.declarers(card, name))
    if asked not in declarers:
        return linker.has(card, name)
    outside = filter(None, map(linker.graph.outside.get, card.mro_ids))
    return declarers[-1] is not asked or any(name in (each.members or ()) for each in outside)


def _stands_alone(card: Card, linker: Linker) -> bool:
    """False for what may be a mixin, which gets names from the classes that it will be put with."""
    if linker.is_instantiated(card):
        return True
    bases = linker.graph.lineage(card)[1:]
    is_plugin = any(base.unit != card.unit for base in bases)
    is_specialised = bool(bases) and any(method.overrides for method in card.methods)
    is_registered = any(use.kind == "string" for use in card.used_by)
    return linker.is_used_as_it_is(card) and (is_plugin or is_specialised or is_registered)


def _choices(missing: MissingName, card: Card | None, linker: Linker) -> Iterator[str]:
    graph = linker.graph
    yield from graph.member_names(card).known if card else graph.submodules.get(missing.owner, ())
    for module in graph.modules_by_name.get(missing.owner, ()):
        yield from module.names
