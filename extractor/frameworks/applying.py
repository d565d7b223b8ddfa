"""Run the frameworks, and write their facts into the model."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar, get_args

from msgspec.structs import replace

from extractor.frameworks import facts
from extractor.frameworks.catalogue import failure
from extractor.frameworks.code import Code
from extractor.frameworks.dispatching import listener_of, send_of
from extractor.frameworks.guards import Guard
from extractor.frameworks.spelling import placeholder, spelled
from extractor.graph.dispatch import address_of
from extractor.model.cards import Attribute, Card, Evidence, Field, Method, Use
from extractor.model.declarations import FunctionDeclaration, Member, Name, PackedDeclarations
from extractor.model.dispatch import Listener, Send
from extractor.model.handlers import Handler, HandlerKind, Registration
from extractor.model.signatures import Parameter
from extractor.model.tables import Column, Relation, RelationKind, Table
from extractor.model.tree import Gap, Model

Named = TypeVar("Named", bound=Send | Listener)

_KINDS: dict[type, tuple[str, ...]] = {
    facts.Handles: get_args(HandlerKind),
    facts.Relates: get_args(RelationKind),
}
_LOCAL = re.compile(r"<locals>|^self\.")
_ANY_ARGUMENTS = (Parameter("args", "var-positional"), Parameter("options", "var-keyword"))


def with_frameworks(
    model: Model, packed: Iterable[PackedDeclarations], frameworks: Sequence[facts.Framework]
) -> Model:
    present = _libraries(model)
    wanted = [f for f in frameworks if not f.libraries or not present.isdisjoint(f.libraries)]
    if not wanted:
        return model
    code = Code(model, packed)
    findings = _Findings(code)
    for framework in wanted:
        try:
            for fact in framework.read(code):
                findings.add(fact, framework.name)
        except (Exception, SystemExit) as error:
            raise failure(framework.name, error) from error
    for variable in code.assumed:
        reason = f"`{variable.name}` may be changed at run time; its default is shown"
        findings.add(facts.CannotKnow(variable, reason), "")
    return findings.applied(model)


def _libraries(model: Model) -> set[str]:
    """The languages, and the top-level names that are imported, extended or defined."""
    names = {each.name for module in model.modules for each in module.imports}
    names.update([module.name for module in model.modules], [o.name for o in model.outside])
    return {name.partition(".")[0] for name in names} | {m.language for m in model.modules}


def _with_others(stated: Collection[Named], inferred: Iterable[Named]) -> tuple[Named, ...]:
    """Of what a framework speaks of, it says more than its library's code shows."""
    known = set(map(address_of, stated))
    return (*[each for each in inferred if address_of(each) not in known], *stated)


class _Findings:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._changed: dict[str, Card] = {}
        self._relations: defaultdict[str, dict[str, Relation]] = defaultdict(dict)
        self._members: set[tuple[str, str]] = set()
        self._handlers: dict[Handler, None] = {}
        self._registrations: dict[Registration, None] = {}
        self._sends: dict[Send, None] = {}
        self._listeners: dict[Listener, None] = {}
        self._gaps: set[Gap] = set()

    def add(self, fact: facts.Fact, framework: str) -> None:
        match fact:
            case facts.Handles() | facts.Relates() if fact.kind not in _KINDS[type(fact)]:
                raise ValueError(f"`{fact.kind}` is none of {', '.join(_KINDS[type(fact)])}")
            case facts.IsTable():
                if not all(isinstance(each, Column) for each in fact.columns):
                    raise TypeError(f"a column of `{fact.name}` is no Column")
                self._change(
                    fact.card, table=Table(fact.name, tuple(fact.columns), (), fact.schema)
                )
            case facts.Relates():
                self._relate(fact)
            case facts.Handles():
                self._handle(fact)
            case facts.Registers():
                name, known_as = self._target(fact.target)
                entry = Registration(
                    registry=fact.registry,
                    key=fact.key,
                    target=name,
                    target_id=known_as,
                    **self._place(fact.at),
                )
                self._registrations[entry] = None
            case facts.Specifies() | facts.Sends():
                self._sends[send_of(fact, self._code.index)] = None
            case facts.Listens():
                target = self._target(fact.target)
                self._listeners[listener_of(fact, *target, self._code.index)] = None
            case facts.HasRole(card=card):
                found = Evidence(framework, card.path, card.name, fact.role, "high", fact.rationale)
                self._change(card, evidence=(*self._now(card).evidence, found))
            case facts.HasMember():
                self._add_member(fact, framework)
            case facts.Constrains():
                fields = [
                    replace(f, constraints=tuple(fact.constraints)) if f.name == fact.field else f
                    for f in self._now(fact.card).fields
                ]
                self._change(fact.card, fields=tuple(fields))
            case facts.CannotKnow():
                self._gaps.add(Gap(fact.at.path, fact.at.line, fact.reason, "framework"))
            case _:
                raise TypeError(f"{fact!r:.80} is no fact")

    def _now(self, card: Card) -> Card:
        return self._changed.get(card.id, card)

    def _change(self, card: Card, **changes: Any) -> None:
        self._changed[card.id] = replace(self._now(card), **changes)

    def _place(self, at: facts.Place) -> dict[str, Any]:
        return {"unit": self._code.modules[at.path].unit, "path": at.path, "line": at.line}

    def _target(self, target: facts.Target) -> tuple[str, str | None]:
        if isinstance(target, str):
            return target, None
        if isinstance(target, (Card, FunctionDeclaration)):
            return target.name, target.id or None
        held = self._code.follow(target)
        for each in (held, target):
            if isinstance(each, Name) and (each is held or "<locals>" not in each.name):
                return each.name, each.id
        is_named = isinstance(target, Member) and not _LOCAL.search(self._code.name(target))
        return self._code.name(target) if is_named else placeholder(spelled(target)), None

    def _relate(self, fact: facts.Relates) -> None:
        card, (name, known_as) = self._now(fact.card), self._target(fact.target)
        line = fact.at.line if fact.at.path == card.path else card.line
        self._relations[card.id][fact.name] = Relation(
            fact.name,
            fact.kind,
            name,
            known_as,
            fact.optional,
            fact.reverse,
            fact.through,
            fact.missing,
            line,
        )
        if known_as and known_as != card.id:
            use = Use("holds", name, known_as, fact.name, card.path, line)
            if use not in card.uses:
                self._change(card, uses=(*card.uses, use))

    def _handle(self, fact: facts.Handles) -> None:
        name, known_as = self._target(fact.target)
        own = fact.target.summary if isinstance(fact.target, FunctionDeclaration) else ""
        given = "" if "${" in fact.summary else fact.summary.strip().partition("\n")[0]
        guards = [Guard(each) if isinstance(each, str) else each for each in fact.guards]
        certain = dict.fromkeys(each.name for each in guards if each.state == "certain")
        states = {each.name: each.state for each in guards if each.name not in certain}
        defined = self._code.index.definition(known_as)
        handler = Handler(
            kind=fact.kind,
            key=fact.key,
            methods=tuple(dict.fromkeys(fact.methods)),
            guards=tuple(certain),
            conditional_guards=tuple([n for n in states if states[n] == "conditional"]),
            unknown_guards=tuple([n for n in states if states[n] == "unknown"]),
            target=name,
            target_id=known_as,
            summary=given or own or (defined.summary if defined else ""),
            missing=fact.missing,
            **self._place(fact.at),
        )
        self._handlers[handler] = None

    def _add_member(self, fact: facts.HasMember, framework: str) -> None:
        card, is_on_class = self._now(fact.card), fact.sort.startswith("class")
        self._members.add((card.id, fact.name))
        line = fact.line or card.line
        own: list[Field | Attribute | Method] = [*card.fields, *card.attributes, *card.methods]
        if any(each.name == fact.name for each in own):
            return
        if fact.sort.endswith("method"):
            method = Method(
                fact.name,
                signature="(...)",
                sorts=("class",) if is_on_class else (),
                line=line,
                parameters=_ANY_ARGUMENTS,
                generated_by=framework,
            )
            self._change(card, methods=(*card.methods, method))
        else:
            attribute = Attribute(
                fact.name, "class" if is_on_class else "instance", line=line, generated_by=framework
            )
            self._change(card, attributes=(*card.attributes, attribute))

    def _is_generated(self, owner_id: str | None, name: str) -> bool:
        owner = self._code.index.cards.get(owner_id or "")
        return bool(owner and any((each, name) in self._members for each in owner.mro_ids))

    def applied(self, model: Model) -> Model:
        for known_as, relations in self._relations.items():
            if (card := self._changed.get(known_as)) and card.table:
                self._change(card, table=replace(card.table, relations=tuple(relations.values())))
        return replace(
            model,
            cards=tuple([self._now(card) for card in model.cards]),
            gaps=tuple(sorted({*model.gaps, *self._gaps})),
            missing_names=tuple(
                [m for m in model.missing_names if not self._is_generated(m.owner_id, m.name)]
            ),
            sends=_with_others(self._sends, model.sends),
            listeners=_with_others(self._listeners, model.listeners),
            handlers=tuple(
                sorted(self._handlers, key=lambda h: (h.unit, h.kind, h.key, h.methods))
            ),
            registrations=tuple(
                sorted(self._registrations, key=lambda r: (r.unit, r.registry, r.target))
            ),
        )
