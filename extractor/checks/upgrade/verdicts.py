"""From the two sides of an upgrade to one verdict for each user."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import permutations

from msgspec.structs import replace
from packaging.utils import canonicalize_name

from extractor.checks.diff.compare import compare
from extractor.checks.diff.sides import Sides
from extractor.checks.upgrade.causes import GONE, Definers
from extractor.checks.upgrade.chains import chained
from extractor.checks.upgrade.places import Places
from extractor.checks.upgrade.report import FAILING, VERDICTS, Site, User
from extractor.checks.upgrade.sites import IsPresent, Sites
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped, reachable
from extractor.graph.loading import imported_names
from extractor.model.config import Accept

COMPILED = "{} is compiled, and has no stub"


def judged(
    sides: Sides,
    users: Sequence[User],
    *,
    applications: Collection[str],
    compiled: Collection[str],
    is_present: IsPresent,
    definers: Definers,
    accept: Sequence[Accept],
) -> tuple[User, ...]:
    """`users` have only the sites that were known before. `compiled` are modules of the hosts."""
    graph, names = sides.now.graph, {user.name for user in users}
    difference = compare(sides, against="", accept=accept)
    places = Places(sides.now, difference, names, applications)
    direct = sorted(Sites(sides, places, names, is_present, definers).of(difference), key=_gravity)
    sites = [*direct, *chained(direct, graph, places, names), *_unseen(sides, names, compiled)]
    by_user = grouped((sides.now.linker.unit_at(site.path), site) for site in sites)
    reasons: Mapping[str, str] = {canonicalize_name(each.name): each.reason for each in accept}
    found = (
        _with_verdict(user, by_user.get(user.name, ()), reasons.get(canonicalize_name(user.name)))
        for user in users
    )
    return tuple(sorted(found, key=lambda user: (VERDICTS.index(user.verdict), user.name)))


def _with_verdict(user: User, found: Iterable[Site], because: str | None) -> User:
    first: dict[object, Site] = {}
    for site in sorted([*user.sites, *_one_loss_each(found)], key=_gravity):
        first.setdefault((site.path, site.line, site.message), site)
    broken = {(site.path, site.line) for site in first.values() if site.level == "broken"}
    sites = [s for s in first.values() if s.level == "broken" or (s.path, s.line) not in broken]
    failing = [site for site in sites if site.level in FAILING]
    return replace(
        user,
        verdict=sites[0].level if sites else "fine",
        sites=tuple(sites),
        accepted=bool(because) or (bool(failing) and all(site.accepted for site in failing)),
        accepted_because=because,
    )


def _one_loss_each(sites: Iterable[Site]) -> Iterator[Site]:
    """A line that imports a module of a lost package is told once: with the module if that has a
    successor, or else with the package."""
    for same in grouped(((s.path, s.line, s.level), s) for s in sites).values():
        lost = {s.cause.quoted[0]: s for s in same if s.cause.template == GONE}
        for outer, inner in permutations(lost, 2):
            told_twice = lost[outer if lost[inner].offers else inner]
            if inner.startswith(f"{outer}.") and told_twice in same:
                same.remove(told_twice)
        yield from same


def _gravity(site: Site) -> tuple[object, ...]:
    first = VERDICTS.index(site.level), site.accepted, site.optional, site.when != "import"
    return *first, len(site.chain), site.path, site.line


def _unseen(sides: Sides, users: Collection[str], compiled: Collection[str]) -> Iterator[Site]:
    """A user's files that cannot be read, and its imports of such files of a host."""
    graph = sides.now.graph
    unread = {
        gap.path: gap
        for gap in (*sides.before.model.gaps, *sides.now.model.gaps)
        if gap.kind == "unreadable"
    }
    for path, gap in unread.items():
        if graph.unit_of.get(path) in users:
            yield not_judged(path, gap.line, Message("cannot be read: {}", (gap.reason,)))
    importers = grouped(
        (i.path or "", m.path)
        for m in graph.model.modules
        for i in m.imports
        if m.unit not in users
    )
    leading = {
        each: path
        for path in sorted(unread)
        if graph.unit_of.get(path) not in users
        for each in reachable({path}, importers)
    }
    for module in (each for each in graph.model.modules if each.unit in users):
        for each in (each for each in module.imports if not each.type_only):
            if path := leading.get(each.path or "", ""):
                why = Message("{} cannot be read: {}", (path, unread[path].reason))
                yield not_judged(module.path, each.line, why)
            for name in (name for name in imported_names(each) if name in compiled):
                yield not_judged(module.path, each.line, Message(COMPILED, (name,)))


def not_judged(path: str, line: int, why: Message) -> Site:
    return Site(path=path, line=line, level="not-judged", message=why, cause=why, when="import")
