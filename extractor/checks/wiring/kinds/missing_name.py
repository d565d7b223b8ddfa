"""An import, an attribute or a dotted string leads to a workspace name that does not exist."""

from collections.abc import Iterator

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wiring.suggestions import with_nearest
from extractor.checks.wording import Message
from extractor.model.cards import Card
from extractor.model.sites import MissingName


def missing_names(linker: Linker) -> Iterator[Problem]:
    for missing in linker.model.missing_names:
        if not missing.certain and linker.least is Certainty.CERTAIN:
            continue
        card = linker.graph.cards.get(missing.owner_id or "")
        certainty = _of_member(missing, card, linker) if card else _of_global(missing, linker)
        message = Message("{} has no {}", (missing.owner, missing.name))
        if certainty is Certainty.CERTAIN:
            message = with_nearest(message, missing.name, _choices(missing, card, linker))
        at = missing.path, missing.line, missing.user
        owner = card.id if card else missing.owner
        yield Problem("missing-name", message, *at, owner, missing.name, certainty)


def _as_the_language_sees_it(missing: MissingName) -> Certainty:
    if missing.tolerated:
        return Certainty.POSSIBLE
    return Certainty.CERTAIN if missing.certain else Certainty.LIKELY


def _of_global(missing: MissingName, linker: Linker) -> Certainty:
    certainty = _as_the_language_sees_it(missing)
    module = linker.module_named(missing.owner, linker.graph.unit_of[missing.path])
    if certainty is Certainty.CERTAIN and module and module.package == module.name:
        unread = linker.may_exist_unread(module.language, f"{module.name}.{missing.name}")
        return Certainty.POSSIBLE if unread else certainty
    return certainty


def _of_member(missing: MissingName, card: Card, linker: Linker) -> Certainty:
    certainty = _as_the_language_sees_it(missing)
    if not missing.virtual or certainty is Certainty.POSSIBLE:
        return certainty
    family = linker.family(card)
    lacking = [each for each in family if not linker.has(each, missing.name)]
    if len(lacking) < len(family) and not any(map(linker.is_used_as_it_is, lacking)):
        return Certainty.POSSIBLE
    if len(lacking) < len(family) or any(map(linker.unknowns, family[1:])):
        return Certainty.LIKELY
    is_own_code = linker.class_around(missing.user, missing.path) is card
    if is_own_code and not any(_stands_alone(each, linker) for each in family):
        return Certainty.LIKELY
    return certainty


def _stands_alone(card: Card, linker: Linker) -> bool:
    """False for what may be a mixin, which gets names from the classes that it will be put with."""
    if linker.is_instantiated(card):
        return True
    is_registered = any(use.kind == "string" for use in card.used_by)
    has_base = len(linker.graph.lineage(card)) > 1
    return linker.is_used_as_it_is(card) and (has_base or is_registered)


def _choices(missing: MissingName, card: Card | None, linker: Linker) -> Iterator[str]:
    if card:
        for owner in linker.graph.lineage(card):
            yield from linker.members(owner)
    yield from linker.submodules.get(missing.owner, ())
    for module in linker.modules_by_name.get(missing.owner, ()):
        yield from module.names
    if card:
        nested = (*linker.graph.cards_of(card.unit), *linker.model.constants)
        inner = (each for each in nested if each.name.startswith(card.name))
        yield from (each.short_name for each in inner if each is not card)
