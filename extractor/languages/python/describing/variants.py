"""What a class would be if other branches ran."""

from collections.abc import Callable, Iterator, Sequence

from extractor.languages.python.describing.abstract import AbstractMethods
from extractor.languages.python.describing.flags import flags_of
from extractor.languages.python.ledger import Operation
from extractor.languages.python.semantics import ancestry
from extractor.languages.python.semantics.methods import methods_of
from extractor.languages.python.semantics.modifiers import decorator_names
from extractor.languages.python.semantics.names import bindings_of
from extractor.languages.python.semantics.objects import Class, PyClass, name_of
from extractor.languages.python.semantics.registry import Entry, Registry
from extractor.languages.python.semantics.scopes import Binding
from extractor.languages.python.semantics.values import Either, Lazy, Option, as_seq, outcomes
from extractor.model.cards import Variant

_FIRST_GUESS = "no other branch runs"


def variants(
    entry: Entry,
    registry: Registry,
    abstract: AbstractMethods,
    attributes_of: Callable[[PyClass], tuple[str, ...]],
    doc_of: Callable[[PyClass], str],
) -> tuple[Variant, ...]:
    def names(classes: Sequence[Class]) -> tuple[str, ...]:
        entries = registry.entries
        known = [
            entries[c].name if isinstance(c, PyClass) and c in entries else name_of(c)
            for c in classes
        ]
        return tuple(name for name in known if name != "builtins.object")

    found = []
    for binding in entry.other_branches:
        branch = binding.place.branch
        for cls in outcomes(binding.value.get()):
            if isinstance(cls, PyClass) and cls is not entry.cls:
                parents, methods = names(ancestry.bases(cls)), tuple(methods_of(cls))
                found.append(
                    Variant(
                        branch.guard,
                        binding.place.line,
                        parents,
                        methods,
                        not branch.is_live,
                        flags_of(cls, abstract.of(cls)),
                        attributes_of(cls),
                        decorator_names(
                            cls.statement.decorators if cls.statement else (), cls.place
                        ),
                        bool(doc_of(cls)),
                    )
                )
    own = ancestry.bases(entry.cls)
    for item in as_seq(entry.cls.bases.get()).items:
        chosen = ancestry.class_in(item.get())
        for option, is_ruled_out in _alternatives(item, entry.cls):
            other = ancestry.class_in(option.value)
            if other and chosen and other is not chosen:
                swapped = names([other if base is chosen else base for base in own or [chosen]])
                methods = tuple(methods_of(entry.cls))
                guard = option.guard or _FIRST_GUESS
                found.append(Variant(guard, entry.place.line, swapped, methods, is_ruled_out))
    scope, methods = entry.cls.body(), tuple(methods_of(entry.cls))
    for name in methods:
        guard = scope.current[name][0].place.branch.guard
        if guard and scope.current[name][0].place.scope is scope and name in scope.possibly_unbound:
            without = tuple([each for each in methods if each != name])
            found.append(Variant(f"not ({guard})", entry.place.line, names(own), without))
    for name in sorted(scope.possibly_unbound):
        choices = () if name in methods else scope.current.get(name, ())
        if choices and choices[0].place.scope is scope and (guard := choices[0].place.branch.guard):
            others = tuple([each for each in attributes_of(entry.cls) if each != name])
            place = entry.place
            found.append(
                Variant(f"not ({guard})", place.line, names(own), methods, attributes=others)
            )
    return tuple(dict.fromkeys(found))


def _alternatives(base: Lazy, cls: PyClass) -> Iterator[tuple[Option, bool]]:
    """What else a base could stand for, and whether the target rules that out."""
    if isinstance(value := base.get(), Either):
        yield from ((option, False) for option in value.options)
    expr = base.expr.operands[0] if isinstance(base.expr, Operation) else base.expr
    choices = bindings_of(expr, cls.place) if isinstance(expr, str) and cls.statement else ()
    if choices and choices[0].place.branch.guard:
        for other in _on_other_branches(choices[0]):
            if other.place.line < cls.place.line or other.place.scope is not cls.place.scope:
                yield Option(other.value.get(), other.place.branch.guard), True


def _on_other_branches(binding: Binding) -> list[Binding]:
    entries = binding.place.scope.history.get(binding.name, ())
    every = dict.fromkeys(each for _, choices in entries for each in choices)
    return [each for each in every if not each.place.branch.is_live and not each.declared]
