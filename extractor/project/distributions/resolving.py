"""From sources to distributions, with what those need and the world around them lacks.

As with `pip install`, what is there already stays unless a requirement rules it out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from extractor.model.errors import SystemModelError
from extractor.model.tree import Unit
from extractor.project.distributions.distribution import Distribution, applies
from extractor.project.distributions.fetching import Fetcher, NoSuchReleaseError, NotFetchedError
from extractor.project.distributions.sources import Found, open_sources

World = dict[str, Distribution]
Purpose = Literal["world", "users"]
"""Users need not agree with each other or with the world, and one that is missing stops nothing."""

_MOST_ROUNDS = 50


class _Demand(NamedTuple):
    requirement: Requirement
    by: str
    """Empty for the sources themselves."""

    def __str__(self) -> str:
        wanted = f"{self.requirement.name}{self.requirement.specifier}"
        return f"{self.by} needs {wanted}" if self.by else f"{wanted} is asked for"


class Resolver:
    """`markers` has the variables that differ from this interpreter's."""

    def __init__(self, fetcher: Fetcher, markers: Mapping[str, str]) -> None:
        self._fetcher, self.markers = fetcher, markers
        self.scratch = fetcher.scratch

    def open(self, sources: Iterable[str]) -> Found:
        return open_sources(sources, self._fetcher)

    def resolve(
        self, found: Found, around: World, purpose: Purpose = "world", hosts: Collection[str] = ()
    ) -> World:
        """A copy of one of the `hosts` gives way to that of the world around."""
        kept = {name for name in hosts if name in around}
        given = {each.name: each for each in found.distributions if each.name not in kept}
        chosen = dict(given)
        for _ in range(_MOST_ROUNDS):
            wanted = {}
            for name, demands in self._demands(found, chosen).items():
                is_asked_for = name not in kept and any(not each.by for each in demands)
                if purpose == "users" and is_asked_for:
                    demands = [each for each in demands if not each.by]
                there = chosen.get(name) or (None if is_asked_for else around.get(name))
                if there is None and name in around and _is_pinned_to(around[name], demands):
                    chosen[name] = there = around[name]
                if there and (
                    purpose == "users" or all(there.fits(d.requirement) for d in demands)
                ):
                    continue
                if name not in given or given[name] in found.installed:
                    wanted[name] = demands
                elif is_asked_for or not given[name].checkout:
                    raise _conflict([f"{name} {given[name].version} is given", *map(str, demands)])
            if not wanted:
                return chosen
            chosen |= self._fetched(wanted, found, purpose)
        raise _conflict([str(each) for demands in wanted.values() for each in demands])

    def latest_of_each_minor(self, requirement: Requirement) -> list[Distribution]:
        """The oldest first."""
        found: list[Distribution] = []
        name, below = canonicalize_name(requirement.name), requirement.specifier
        while True:
            (release,) = self._fetcher.fetch([Requirement(f"{name}{below}")], afresh=[name])
            if isinstance(release, NoSuchReleaseError) and found:
                return found
            if isinstance(release, NotFetchedError):
                raise release
            if not (version := release.version):
                return [release, *found]
            found[:0] = [release] * (not (version.is_prerelease and found))
            below = requirement.specifier & f"<{version.major}.{version.minor}"

    def _demands(self, found: Found, chosen: World) -> dict[str, list[_Demand]]:
        demands = defaultdict(list)
        pending = [_Demand(each, "") for each in found.requirements if applies(each, self.markers)]
        for each in found.distributions:
            pending += () if each in found.installed else self._needs(each, set())
        seen = set(pending)
        for demand in pending:
            demands[name := canonicalize_name(demand.requirement.name)].append(demand)
            if name in chosen and chosen[name] not in found.installed:
                more = [*self._needs(chosen[name], demand.requirement.extras)]
                pending += [each for each in more if each not in seen]
                seen.update(more)
        return dict(sorted(demands.items()))

    def _needs(self, found: Distribution, extras: set[str]) -> Iterator[_Demand]:
        by = f"{found.name} {found.version or ''}".strip()
        return (_Demand(each, by) for each in found.needs(self.markers, extras))

    def _fetched(self, wanted: dict[str, list[_Demand]], found: Found, purpose: Purpose) -> World:
        def merged(name: str) -> Requirement:
            limits = [each for each in found.constraints if canonicalize_name(each.name) == name]
            every = (*(each.requirement for each in wanted[name]), *limits)
            specifiers = SpecifierSet(",".join(str(each.specifier) for each in every))
            return Requirement(f"{name}{specifiers}")

        named = [name for name in wanted if not any(d.requirement.url for d in wanted[name])]
        answers = self._fetcher.fetch([*map(merged, named)], afresh=found.names)
        outcomes = dict(zip(named, answers, strict=True))
        fetched = {}
        for name, demands in wanted.items():
            outcome = outcomes.get(name) or NotFetchedError(
                f"{name} is required by an address, and fetching that may run its build."
                " Download it, and give the folder or the archive."
            )
            if isinstance(outcome, Distribution):
                fetched[name] = outcome
            elif purpose == "users":
                fetched[name] = Distribution(Unit(name, name), problem=str(outcome))
            elif isinstance(outcome, NoSuchReleaseError) and len({*map(str, demands)}) > 1:
                raise _conflict([*map(str, demands)])
            else:
                why = f" ({demands[0]}.)" * bool(demands[0].by)
                raise NotFetchedError(f"{outcome}{why}")
        return fetched


def _is_pinned_to(found: Distribution, demands: list[_Demand]) -> bool:
    """Then nothing has to be fetched."""
    pins = [s for each in demands for s in each.requirement.specifier if s.operator == "=="]
    is_exact = any("*" not in pin.version for pin in pins) and not found.checkout
    return is_exact and bool(found.version) and all(found.fits(d.requirement) for d in demands)


def _conflict(demands: list[str]) -> SystemModelError:
    listed = "; ".join(dict.fromkeys(demands))
    return SystemModelError(f"These requirements conflict: {listed}. Give versions that agree.")
