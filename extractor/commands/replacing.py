"""Model a world before and after some distributions are replaced, and judge their users."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from msgspec import msgpack, structs
from packaging.utils import canonicalize_name

from extractor.analysis.build import Builder
from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.analysis.workers import Workers
from extractor.checks.diff.audience import Audience
from extractor.checks.diff.side import Side
from extractor.checks.diff.sides import Sides
from extractor.checks.upgrade.report import Site, User
from extractor.checks.upgrade.verdicts import COMPILED, judged, not_judged
from extractor.checks.wording import Message
from extractor.graph.graph import Graph
from extractor.languages import LANGUAGES
from extractor.model.conventions import Surroundings
from extractor.model.pins import Distribution as Pinned
from extractor.model.pins import Pins
from extractor.model.tree import Model
from extractor.project.distributions.callbacks import skimming
from extractor.project.distributions.distribution import Distribution
from extractor.project.distributions.modules import Modules, text_of
from extractor.project.distributions.reach import Reach, reach, reach_further
from extractor.project.distributions.resolving import World
from extractor.project.layout import Workspace

BYTES_WORTH_SKIMMING = 2**20
_STATES = ("upgrade from", "upgrade to")
Judgement = tuple[Sequence[User], Sequence[Message]]


class Judge:
    """`own` names the units of the workspace, and `asked` all users that were asked about.

    `keep` is given the new side of each judgement, so none then comes from the cache.
    """

    def __init__(
        self,
        workspace: Workspace,
        options: ReadOptions,
        workers: Workers,
        markers: Mapping[str, str],
        own: Collection[str],
        asked: Collection[str],
        keep: Callable[[Graph], None] | None = None,
    ) -> None:
        config = structs.replace(workspace.config, python=markers["python_version"], public=None)
        self._workspace = replace(workspace, config=config)
        self._builder, self._cache = Builder(options), open_cache(options)
        self._markers, self._own, self._asked = markers, sorted(own), sorted(asked)
        self._workers, self._keep = workers, keep
        self._digests: dict[Distribution, str] = {}

    def __call__(
        self, before: World, changes: World, host: Distribution | None = None
    ) -> Judgement:
        """Given a `host`, only the workspace matters, and is judged even if that is as before."""
        changes = {host.name: before[host.name]} | changes if host else changes
        worlds = [[*map(self._digest, world.values())] for world in (before, changes)]
        config = ascii(self._workspace.config)
        key = self._cache.key(
            "upgrade", worlds, config, self._markers, self._own, self._asked, bool(host)
        )
        if not self._keep and (stored := self._cache.get(key)):
            return msgpack.decode(stored, type=tuple[list[User], list[Message]])
        judgement = self._judged(before, changes, self._own if host else None)
        self._cache.put(key, msgpack.encode(judgement))
        return judgement

    def _digest(self, found: Distribution) -> str:
        """Of all that it is, wherever it lies."""
        if self._cache.is_on and found not in self._digests:
            files = [(file, sha256(text_of(place)).digest()) for file, place in found.files.items()]
            facts = found.unit, [*map(str, found.requirements)], found.compiled, found.problem
            self._digests[found] = self._cache.key("distribution", files, facts)
        return self._digests.get(found, "")

    def _judged(self, before: World, changes: World, only: Collection[str] | None) -> Judgement:
        world = before | changes
        old, new = Modules(before.values()), Modules(world.values())
        reached = reach(old, new, changes, self._asked, only)
        users = [self._user(world[name], changes) for name in reached.users]
        notes = [*self._notes(world, changes, reached.users)]
        if not users:
            return users, notes
        sides = self._sides(old, new, reached, changes)
        # A host may hand out an object of a class whose module it imports only then.
        while reached != (further := reach_further(reached, old, new, changes, _unmodelled(sides))):
            sides = self._sides(old, new, reached := further, changes)
        if self._keep:
            self._keep(sides.now.graph)
        present = {top for each in world.values() for top in each.top_names}
        verdicts = judged(
            sides,
            users,
            applications=[name for name in self._own if not before[name].unit.distribution],
            compiled={name for each in changes.values() for name in each.compiled},
            is_present=lambda top: top in present or top in sys.stdlib_module_names,
            definers=lambda word: new.new_definers(word, changes, old),
            accept=self._workspace.config.accept,
        )
        return verdicts, notes

    def _sides(self, old: Modules, new: Modules, reached: Reach, changes: World) -> Sides:
        pairs = (old, reached.before), (new, reached.now)
        hosts = [side.text(p) for side, paths in pairs for p in paths if side.owner(p) in changes]
        like = self._workspace
        if sum(map(len, hosts)) > BYTES_WORTH_SKIMMING:
            users = (new.text(path) for path in reached.now if new.owner(path) not in changes)
            like = replace(like, skimming=skimming(changes, hosts, users))
        states, units = dict(zip(_STATES, pairs, strict=True)), set(reached.users)
        workspaces = {
            state: side.as_workspace(paths, replace(like, pins=_pins(side)))
            for state, (side, paths) in states.items()
        }
        before, now = self._builder.build_each(
            workspaces, self._workers, lambda state, model: _side(states[state][0], model, units)
        )
        return Sides(before, now, Audience(units, reached.words, before.graph, now.graph))

    def _user(self, found: Distribution, changes: World) -> User:
        excluding = [
            f"{name}{each.specifier}"
            for each in found.needs(self._markers)
            if (name := canonicalize_name(each.name)) in changes and not changes[name].fits(each)
        ]
        sites: list[Site] = []
        if found.problem:
            sites.append(not_judged(found.name, 0, Message("{}", (found.problem,))))
        for module in found.compiled if found.required_names & changes.keys() else ():
            sites.append(not_judged(module.replace(".", "/"), 0, Message(COMPILED, (module,))))
        return User(
            name=found.name,
            version=found.unit.version,
            verdict="not-judged",
            admits=not excluding,
            excluding=tuple(excluding),
            in_workspace=found.name in self._own,
            sites=tuple(sites),
        )

    def _notes(self, world: World, changes: World, users: Collection[str]) -> Iterator[Message]:
        for name, found in world.items():
            for each in found.needs(self._markers) if name not in users else ():
                there = world.get(needed := canonicalize_name(each.name))
                if {name, needed} & changes.keys() and not (there and there.fits(each)):
                    yield Message(
                        "{} needs {}, which this upgrade does not give.",
                        (name, f"{needed}{each.specifier}"),
                    )
            if found.problem and name not in users:
                yield Message("{} was not read: {}", (name, found.problem))
            if found.compiled and name in users and not found.required_names & changes.keys():
                yield Message("The compiled modules of {} were not read.", (name,))
            if name in self._asked and name not in (*users, *changes, *self._own):
                yield Message("{} imports nothing that is replaced.", (name,))


def _unmodelled(sides: Sides) -> Iterator[set[str]]:
    """For each side, the names of what users call, read or extend, and it has no record of."""
    for side in sides.before, sides.now:
        model, paths = side.model, side.linker.judged
        called = {call.callee for call in model.outside_calls if call.path in paths}
        words = {word for each in model.modules if each.path in paths for word in each.mentions}
        ancestors = {each for card in model.cards if card.path in paths for each in card.mro_ids}
        outside = ancestors & side.graph.outside.keys()
        yield called | outside | {word for word in words if "." in word}


def _pins(modules: Modules) -> Pins:
    """So that code which asks for the version of a distribution gets its answer."""
    versions = ((name, each.unit.version) for name, each in modules.distributions.items())
    return Pins(distributions=tuple(Pinned(name, version) for name, version in versions if version))


def _side(modules: Modules, model: Model, users: set[str]) -> Side:
    conventions = {name: language.conventions for name, language in LANGUAGES.items()}
    around = Surroundings(conventions, installed=lambda _, name: name in modules)
    stems = (n.replace(".", "/") for each in modules.distributions.values() for n in each.compiled)
    compiled = {stem + end: "compiled" for stem in stems for end in (".py", ".pyi")}
    side = Side(Graph(model, around), modules.text, left_out=compiled, judged=users)
    # These are worked out now, while the other side may still be at work.
    _ = side.problems, side.graph.names, side.graph.unit_dependencies
    return side
