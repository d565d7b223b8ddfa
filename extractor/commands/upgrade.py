"""Whom another release of a library breaks: the comparison of `diff`, between two worlds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from extractor.analysis.cache import open_cache
from extractor.analysis.options import ReadOptions
from extractor.analysis.rounds import load_language
from extractor.analysis.workers import Workers
from extractor.checks.upgrade.report import VERDICTS, HostVersion, Replacement, Report, User
from extractor.checks.wording import Message
from extractor.commands.replacing import Judge
from extractor.commands.worlds import open_resolver
from extractor.graph.graph import Graph
from extractor.graph.grouping import reachable
from extractor.languages.environments import default_folder
from extractor.model.errors import SystemModelError
from extractor.project.discovery import open_workspace
from extractor.project.distributions.distribution import LANGUAGE, Distribution, of_workspace
from extractor.project.distributions.resolving import Resolver, World
from extractor.project.distributions.sources import Found
from extractor.project.git.checkout import place_in_repository
from extractor.project.layout import WalkOptions, Workspace


class Question(NamedTuple):
    """Each of the first three has sources."""

    start: Sequence[str]
    to: Sequence[str]
    users: Sequence[str]
    range: str | None


def upgrade(
    path: Path,
    question: Question,
    options: ReadOptions,
    tell: Callable[[str], None],
    keep: Callable[[Graph], None] | None = None,
) -> tuple[Report, str]:
    """Also returns where the workspace is in its repository. `Judge` explains `keep`."""
    wanted = _range(question.range) if question.range is not None else None
    workspace = open_workspace(path, WalkOptions(open_cache(options).recall, submodules=True))
    starts = question.start or [str(default_folder(_nearby(workspace)))]
    with Workers() as workers, open_resolver(workspace, starts, options, tell) as resolver:
        if options.processes > 1:
            workers.start(load_language, LANGUAGE, count=2)  # One for each side.
        start, to, users = map(resolver.open, (starts, question.to, question.users))
        before = resolver.resolve(start, {})
        to.distributions = _releases(
            [_named_as_before(e, before) for e in to.distributions], before
        )
        own = _own(workspace, before, [*start.distributions, *to.distributions])
        given = resolver.resolve(users, own | before, "users", hosts=to.names)
        before = own | {name: each for name, each in (before | given).items() if name not in own}
        asked = {*own, *users.names}
        judge = Judge(workspace, options, workers, resolver.markers, own.keys(), asked, keep)
        if wanted:
            report = _over_a_range(wanted, before, own, resolver, judge)
        else:
            report = _of_one_step(before, _changes(resolver.resolve(to, before), before), judge)
    return report, place_in_repository(workspace.root)


def _range(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement as error:
        raise SystemModelError(
            f"`{text}` is no requirement. Give --range one such as 'flask>=2.0'."
        ) from error


def _nearby(workspace: Workspace) -> list[Path]:
    selected = workspace.root / workspace.selection
    return [each for each in (selected, *selected.parents) if each.is_relative_to(workspace.root)]


def _own(workspace: Workspace, before: World, others: Sequence[Distribution]) -> World:
    """The workspace, without what a source names as a release or holds as installed packages."""
    taken = {place.resolve() for each in others if each.checkout for place in each.files.values()}
    releases = {each.name for each in others if each.checkout}
    own = {}
    for each in of_workspace(workspace, as_installed=False):
        files = {
            file: place
            for file, place in each.files.items()
            if not (taken and place.resolve() in taken)
        }
        if files and each.name not in releases:
            own[each.name] = replace(each, files=files)
    return own


def _named_as_before(new: Distribution, before: World) -> Distribution:
    """A checkout with no name of its own stands for the distribution that has its packages."""
    if new.unit.distribution or new.name in before:
        return new
    for old in (each for each in before.values() if each.top_names & new.top_names):
        files = {structs.replace(file, unit=old.name): at for file, at in new.files.items()}
        return replace(new, unit=structs.replace(new.unit, name=old.name), files=files)
    return new


def _releases(found: list[Distribution], before: World) -> list[Distribution]:
    """Of the projects in a checkout, those that replace something, and those that they require.

    The others, such as examples, are not released with them.
    """
    required = {each.name: each.required_names for each in found}
    wanted = reachable({each.name for each in found if each.name in before}, required)
    replacing = {each.checkout for each in found if each.checkout and each.name in wanted}
    return [each for each in found if each.name in wanted or each.checkout not in replacing]


def _changes(new: World, before: World) -> World:
    def is_as_before(each: Distribution) -> bool:
        old = before.get(each.name)
        if old and each.checkout:
            return old.files == each.files
        return bool(old and old.version and old.version == each.version and not old.checkout)

    return {name: each for name, each in sorted(new.items()) if not is_as_before(each)}


def _of_one_step(before: World, changes: World, judge: Judge) -> Report:
    users, notes = judge(before, changes)
    replaced = [
        Replacement(name, _version(before[name]) if name in before else None, _version(each))
        for name, each in changes.items()
    ]
    return _report(replaced, users, notes)


def _version(found: Distribution) -> str:
    return found.unit.version or "unknown"


def _report(replaced: list[Replacement], users: Sequence[User], notes: Sequence[Message]) -> Report:
    breaks = tuple(sorted(user.name for user in users if user.verdict == "broken"))
    return Report(replaced=tuple(replaced), breaks=breaks, users=tuple(users), notes=tuple(notes))


def _over_a_range(
    wanted: Requirement, before: World, own: World, resolver: Resolver, judge: Judge
) -> Report:
    name = canonicalize_name(wanted.name)
    if name not in before or name in own:
        raise SystemModelError(
            f"{name} is not in the environment. Give the version with which the workspace works,"
            f" as in `--from {name}==1.0`."
        )
    rows, notes = [], dict[Message, None]()
    for release in resolver.latest_of_each_minor(wanted):
        changes = _changes(resolver.resolve(Found([release]), before), before)
        users, said = judge(before, changes, host=release)
        if not (users := [user for user in users if user.in_workspace]):
            raise SystemModelError(
                f"Nothing in the workspace imports {name}. Give the folder of the plugin as PATH."
            )
        notes |= dict.fromkeys(said)
        admits = all(user.admits for user in users)
        verdict = users[0].verdict
        rows.append(
            HostVersion(version=_version(release), verdict=verdict, admits=admits, users=(*users,))
        )
    replaced = [Replacement(name, _version(before[name]), str(wanted.specifier))]
    return structs.replace(_report(replaced, [*_gravest(rows)], [*notes]), versions=tuple(rows))


def _gravest(rows: Sequence[HostVersion]) -> Iterator[User]:
    every = [user for row in rows for user in row.users]
    every.sort(key=lambda user: (VERDICTS.index(user.verdict), user.accepted, not user.admits))
    first: dict[str, User] = {}
    return (first.setdefault(user.name, user) for user in every if user.name not in first)
