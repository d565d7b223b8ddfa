"""Read outside classes from an environment, unrun, with the same stages that read the workspace.

To learn what `flask.Flask` is, a made-up module says `class Probe(flask.Flask)`. Its card names
the ancestors. Their modules are then described as if they were the workspace's own.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from msgspec.structs import replace

from extractor.languages.base import Language, Pinning, PinRequest, SourceFile, Sources
from extractor.languages.environments import default_folder
from extractor.languages.python.ledger import Ledger
from extractor.languages.python.pinning.environment import Environment
from extractor.languages.python.semantics.standard import Library
from extractor.model.cards import Card, Method
from extractor.model.pins import PinnedClass, Pins
from extractor.model.signatures import Parameter

_PROBE = "<probe>"
_LONGEST_SIGNATURE = 400  # Some libraries write their manual into annotations.
_STARS = {"var-positional": "*", "var-keyword": "**"}
_PLAIN_METACLASSES = (None, "abc.ABCMeta")


def pin(language: Language[Ledger], request: PinRequest[Ledger]) -> Pinning:
    folder = request.environment or default_folder(request.nearby)
    environment, library = Environment(folder), Library(request.config, Pins())
    wanted = [name for name in request.classes if not library.has_module(name)]
    present = [name for name in wanted if environment.modules_on_the_way(name.rpartition(".")[0])]
    search = request.searcher(environment.folders)

    def stubs_first(path: str) -> Ledger | None:
        top, _, rest = path.partition("/")
        stub = search(f"{top}-stubs/{rest}i") or search(f"{path}i")
        return stub or search(path)

    names: dict[str, str] = {}
    classes: dict[str, PinnedClass] = {}
    for way in (search, stubs_first):  # Only a stub tells of a class that is compiled.
        if left := [name for name in present if name not in names]:
            reader = _Reader(language, request, environment, way)
            found = reader.definitions(left)
            classes = reader.classes({each for line in found.values() for each in line}) | classes
            names |= {name: line[0] for name, line in found.items()}
    names = {n: real for n, real in names.items() if real in classes or library.has_module(real)}
    reached = [name for name in (*request.modules, *classes) if not library.has_module(name)]
    providers = tuple(filter(None, map(environment.provider, reached)))
    return Pinning(
        environment=folder,
        pins=Pins(distributions=providers, names=names, classes=classes),
        reached=reached,
        not_installed=[name for name in wanted if name not in present],
        unresolved=[name for name in present if name not in names],
    )


class _Reader:
    def __init__(
        self,
        language: Language[Ledger],
        request: PinRequest[Ledger],
        environment: Environment,
        search: Callable[[str], Ledger | None],
    ) -> None:
        self._language, self._config = language, request.config
        self._environment, self._search = environment, search

    def definitions(self, names: list[str]) -> dict[str, tuple[str, ...]]:
        """For each name whose whole ancestry can be read: its MRO, and then its metaclass's."""
        lines = []
        for number, name in enumerate(names):
            module = self._environment.modules_on_the_way(name.rpartition(".")[0])[-1]
            lines.append(f"import {module} as module_{number}")
            lines.append(f"class Probe{number}(module_{number}{name.removeprefix(module)}): ...")
            lines.append(f"class Meta{number}(type(Probe{number})): ...")
        probe = SourceFile(f"{_PROBE}.py", _PROBE, "python", f"{_PROBE}.py")
        ledger = self._language.read("\n".join(lines).encode())
        sources = Sources([probe], lambda _: ledger, self._config, self._search)
        resolution = self._language.resolve(sources)
        known = {card.short_name: card.mro[1:] for card in resolution.cards if card.mro_complete}
        return {
            name: (*known[f"Probe{number}"], *known.get(f"Meta{number}", ()))
            for number, name in enumerate(names)
            if f"Probe{number}" in known
        }

    def classes(self, names: Collection[str]) -> dict[str, PinnedClass]:
        """Those of the names that the environment defines."""
        environment = self._environment
        modules = {module for name in names for module in environment.modules_on_the_way(name)}
        paths = sorted(filter(None, map(environment.source_of, modules)))
        files = [SourceFile(path, _PROBE, "python", path, True) for path in paths]
        sources = Sources(files, self._search, self._config, self._search)
        resolution = self._language.resolve(sources)
        open_ended = {(gap.path, gap.line) for gap in resolution.gaps if gap.kind == "members"}
        found = {card.name: card for card in resolution.cards}
        pinned = {
            outside.name: PinnedClass(
                bases=outside.bases, ancestors=outside.mro[1:], metaclass=outside.metaclass
            )
            for outside in resolution.outside
            if outside.name in names and environment.modules_on_the_way(outside.name)
        }
        pinned = {name: replace(each, dynamic=True) for name, each in pinned.items()}
        for card in (found[name] for name in names if name in found):
            inner = [each.short_name for each in found.values() if _is_within(each, card)]
            pinned[card.name] = _pinned(card, inner, (card.path, card.line) in open_ended)
        return {
            name: replace(each, distribution=owner.name) if owner else each
            for name, each in pinned.items()
            for owner in [environment.provider(name)]
        }


def _is_within(inner: Card, outer: Card) -> bool:
    return inner.name == f"{outer.name}.{inner.short_name}"


def _pinned(card: Card, inner_classes: list[str], is_open_ended: bool) -> PinnedClass:
    methods = tuple(_interface(card))
    attributes = {*inner_classes, *(each.name for each in card.attributes)}
    attributes.update(field.name for field in card.fields if not field.origin)
    return PinnedClass(
        bases=card.bases,
        ancestors=card.mro[1:],
        metaclass=card.metaclass,
        abstract=card.to_implement,
        attributes=tuple(sorted(attributes)),
        dynamic=is_open_ended
        or card.metaclass not in _PLAIN_METACLASSES
        or any(method.name == "__getattr__" for method in methods),
        methods=methods,
    )


def _interface(card: Card) -> Iterator[Method]:
    """Without lines and prose, which change with every release of a library."""
    for method in sorted(card.methods, key=lambda method: method.name):
        if method.visibility != "private":
            yield Method(
                method.name,
                method.visibility,
                method.signature if len(method.signature) <= _LONGEST_SIGNATURE else _bare(method),
                method.sorts,
                parameters=tuple(
                    Parameter(p.name, p.kind, p.default and "...") for p in method.parameters
                ),
                wrapped=method.wrapped or bool(method.overloads),
                has_setter=method.has_setter,
                not_implemented=method.not_implemented,
                deprecated=method.deprecated,
            )


def _bare(method: Method) -> str:
    """The signature without annotations and default values."""
    words = []
    for before, each in pairwise([Parameter(""), *method.parameters, Parameter("")]):
        if before.kind == "positional-only" != each.kind:
            words.append("/")
        if each.kind == "keyword-only" and before.kind.startswith("positional"):
            words.append("*")
        words.append(_STARS.get(each.kind, "") + each.name + ("=..." if each.default else ""))
    return f"({', '.join(words[:-1])})"
