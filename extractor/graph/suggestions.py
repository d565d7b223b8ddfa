"""The class that a parameter of no known type is of, to judge by its use alone.

    def init_app(app):
        app.config["X"] = 1
        app.teardown_appcontext(close)       only `Flask` has both members

That is no proof, so none of the calls that it gives is certain.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from operator import attrgetter

from msgspec.structs import replace

from extractor.graph.index import Index
from extractor.graph.members import is_callable, own_members
from extractor.model.cards import Card, Method
from extractor.model.sites import Access, Call, UntypedParameter
from extractor.model.tree import Model

_BY_PLACE = attrgetter("path", "line")


def with_suggestions(model: Model) -> Model:
    """Fill in `suggested` of the untyped parameters, and add the sites that then resolve."""
    if not model.untyped_parameters:
        return model
    index = Index(model)
    asked = {read.name for parameter in model.untyped_parameters for read in parameter.reads}
    declarers: dict[str, set[str]] = defaultdict(set)
    for card in model.cards:
        for member in () if card.local else own_members(card):
            if member.name in asked:
                declarers[member.name].add(card.id)
    found: dict[frozenset[str], Card | None] = {}
    parameters, sites = [], list[Call | Access]()
    for parameter in model.untyped_parameters:
        names = frozenset([read.name for read in parameter.reads])
        if names not in found:
            found[names] = _only_class_with(names, declarers, index)
        parameters.append(replace(parameter, suggested=only.id if (only := found[names]) else None))
        sites += _sites(parameter, only, index) if only else ()
    calls = [*model.calls, *dict.fromkeys([each for each in sites if type(each) is Call])]
    accesses = [*model.accesses, *dict.fromkeys([each for each in sites if type(each) is Access])]
    return replace(
        model,
        untyped_parameters=tuple(parameters),
        calls=tuple(sorted(calls, key=_BY_PLACE)),
        accesses=tuple(sorted(accesses, key=_BY_PLACE)),
    )


def _only_class_with(
    names: Collection[str], declarers: dict[str, set[str]], index: Index
) -> Card | None:
    """Its subclasses have them too, and do not count as others."""
    if not all(name in declarers for name in names):
        return None
    below = index.inherited_by
    having = set.intersection(
        *[declarers[name].union(*[below.get(i, ()) for i in declarers[name]]) for name in names]
    )
    highest = [card for i in having if having.isdisjoint((card := index.cards[i]).mro_ids[1:])]
    return highest[0] if len(highest) == 1 else None


def _sites(parameter: UntypedParameter, card: Card, index: Index) -> Iterator[Call | Access]:
    for read in parameter.reads:
        owner = next(index.declarers(card, read.name))
        name, known_as = f"{owner.name}.{read.name}", f"{owner.id}.{read.name}"
        member = index.own_members(owner).get(read.name)
        if read.call and isinstance(member, Method) and is_callable(member):
            bound = "static" not in member.sorts
            yield replace(
                read.call, callee=name, callee_id=known_as, bound=bound, receiver_id=card.id
            )
        else:
            yield Access(
                read.user, name, parameter.path, read.line, read.user_id, known_as, certain=False
            )
