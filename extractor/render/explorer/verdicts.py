"""The report of `diff` or `upgrade`, in the one shape that the explorer draws."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from extractor.checks.diff.report import Change, Consequence, Difference
from extractor.checks.upgrade import report as upgrade
from extractor.graph.graph import Graph
from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.graph.members import ClassMember
from extractor.render import diff as diff_words
from extractor.render import upgrade as upgrade_words
from extractor.render.explorer.catalog import Catalog

LEVELS = (*upgrade.VERDICTS[:-1], "affected", "fine")
"""The gravest first."""


class Cause(Struct):
    """Here and below, users' text within a sentence stands between two NUL characters."""

    text: str
    subject: str
    """The qualified name of what changed."""
    old: str | None
    new: str | None
    notes: Sequence[str]
    breaking: bool = False


class Site(Struct, kw_only=True):
    user: str
    cause: int
    level: str
    path: str
    line: int
    text: str
    note: str = ""
    on_import: bool = False
    version: str = ""
    chain: Sequence[tuple[str, int, str]] = ()


class User(Struct):
    name: str
    verdict: str
    note: str = ""
    admits: bool = True


class Verdicts(Struct, kw_only=True):
    title: str
    summary: Sequence[str]
    caveats: Sequence[str]
    """What was not compared."""
    users: Sequence[User]
    causes: Sequence[Cause]
    sites: Sequence[Site]
    replaced: dict[str, str] = {}
    versions: Sequence[tuple[str, Sequence[User]]] = ()


def _quoted(text: str) -> str:
    return "\0{}\0".format(text.replace("\0", "\\x00"))


def of_difference(difference: Difference) -> Verdicts:
    changes = sorted(difference.changes, key=diff_words.gravity)
    sites = [
        Site(
            user=each.unit,
            cause=number,
            level=level,
            path=each.path,
            line=each.line,
            text=each.message.spell(_quoted),
            note="accepted" * each.accepted,
        )
        for number, change in enumerate(changes)
        for level, each in _consequences(change)
    ]
    levels = grouped((site.user, site.level) for site in sites)
    users = [User(name, min(found, key=LEVELS.index)) for name, found in levels.items()]
    summary = [
        diff_words.total(difference, _quoted(difference.against)),
        diff_words.verdict(difference.breaks, _quoted),
        diff_words.lost_guards(difference, _quoted),
        *diff_words.version_steps(difference, _quoted, None),
        *diff_words.unused_accepts(difference, _quoted),
    ]
    return Verdicts(
        title=f"Changes against {difference.against}",
        summary=[*filter(None, summary)],
        caveats=[
            f"Not compared: {_quoted(file.path)} ({file.side}): {file.reason}"
            for file in difference.not_compared
        ],
        users=sorted(users, key=lambda user: (LEVELS.index(user.verdict), user.name)),
        causes=[*map(_of_change, changes)],
        sites=sites,
    )


def _consequences(change: Change) -> Iterator[tuple[str, Consequence]]:
    harmless = "deprecated" if change.kind == "deprecation" else "affected"
    yield from (("broken" if each.breaks else harmless, each) for each in change.consequences)
    yield from (("may-break", each) for each in change.may_break)


def _of_change(change: Change) -> Cause:
    marks = diff_words.marks(change, _quoted, ()).strip(" []")
    notes = [change.reason.spell(_quoted) if change.reason else "", marks]
    has_forms = change.kind not in ("deprecation", "wiring")
    return Cause(
        f"{_quoted(change.name)}: {change.brief.spell(_quoted)}",
        ".".join(filter(None, (change.name, change.member))),
        change.old if has_forms else None,
        change.new if has_forms else None,
        [*filter(None, notes)],
        change.breaking,
    )


def of_upgrade(report: upgrade.Report) -> Verdicts:
    found = (cause for same in upgrade_words.causes(report).values() for cause in same)
    firsts = grouped((cause.message, cause.sites[0][1]) for cause in found)
    numbers = {message: number for number, message in enumerate(firsts)}
    rows = [(row.version, row.users) for row in report.versions or ()]
    sites = [
        Site(
            user=user.name,
            cause=numbers[site.cause],
            level=site.level,
            path=site.path,
            line=site.line,
            text=site.message.spell(_quoted),
            note=upgrade_words.circumstances(site) * (site.level != "not-judged"),
            on_import=site.when == "import",
            version=version,
            chain=[(step.path, step.line, step.message.spell(_quoted)) for step in site.chain],
        )
        for version, users in rows or [("", report.users)]
        for user in users
        for site in user.sites
    ]
    return Verdicts(
        title=upgrade_words.headline(report) or "Upgrade",
        summary=[upgrade_words.total(report), *upgrade_words.promises(report, _quoted)],
        caveats=[note.spell(_quoted) for note in report.notes],
        users=_users(report.users),
        causes=[_of_site(same[0]) for same in firsts.values()],
        sites=sites,
        replaced={
            each.name: f"{each.old or 'new'} → {each.new or 'any'}" for each in report.replaced
        },
        versions=[(version, _users(users)) for version, users in rows],
    )


def _users(users: Iterable[upgrade.User]) -> list[User]:
    def note(user: upgrade.User) -> str:
        words = [user.version or "", f"requires {', '.join(user.excluding)}" * (not user.admits)]
        words.append(f"accepted: {user.accepted_because or 'each site'}" * user.accepted)
        return "; ".join(filter(None, words))

    return [User(user.name, user.verdict, note(user), user.admits) for user in users]


def _of_site(site: upgrade.Site) -> Cause:
    notes = [site.offers.spell(_quoted)] if site.offers else []
    notes += ["The host never made it public."] * site.private
    subject = next(iter(site.cause.quoted), "")
    return Cause(site.cause.spell(_quoted), subject, site.old, site.new, notes)


def verdict_data(verdicts: Verdicts, graph: Graph, catalog: Catalog) -> dict[str, Any]:
    """With the number of each file that a site names, and of what each cause is about."""
    paths = [site.path for site in verdicts.sites]
    paths += [step[0] for site in verdicts.sites for step in site.chain]
    subjects = {}
    for name in dict.fromkeys(cause.subject for cause in verdicts.causes):
        found = [
            each for each in graph.names.resolve(name) if isinstance(each, Defined | ClassMember)
        ]
        subjects[name] = catalog.code(found[0].id) if found else None
    files = [(path, catalog.file(path)) for path in dict.fromkeys(paths)]
    return {"report": verdicts, "levels": LEVELS, "files": files, "subjects": [*subjects.items()]}
