"""A change of the host in its users' words, and what the host offers now."""

from collections.abc import Callable, Sequence
from itertools import islice

from extractor.checks.diff.reasons import Why
from extractor.checks.diff.report import Change
from extractor.checks.diff.side import notice_of
from extractor.checks.diff.sides import Sides
from extractor.checks.globs import prefixes
from extractor.checks.wiring.kinds.missing_name import HAS_NO
from extractor.checks.wording import Message, slots
from extractor.graph.public import is_private
from extractor.model.tree import Module

Definers = Callable[[str], Sequence[str]]
"""Where the hosts have come to define a word, be it in a file that the model lacks."""

GONE = "{} is gone"
_LONGEST_SIGNATURE = 160
_MOST_NAMESAKES = 2
_ABOUT_TYPES = ("has another type", "has another result", "has other overloads", "may have")


def subject_of(change: Change) -> str:
    if change.kind == "hook" and change.public_name.endswith(f".{change.member}"):
        return change.public_name  # That of its specification.
    return ".".join(filter(None, (change.public_name, change.member)))


def cause_of(change: Change) -> Message:
    subject, brief = subject_of(change), _without_types(change.brief)
    if change.kind in ("moved", "renamed") and change.old:
        return Message(GONE, (change.old.rpartition(":")[2],))
    if path := _lost_path(change):
        return Message(GONE, (path,))
    if change.kind == "deprecation":
        part = next((each for each in change.message.quoted[:1] if each.endswith("=…)")), "")
        return Message("{} is deprecated", (subject + part[part.find("(") :],))
    if _is_a_loss(change):
        noun = "the option " if str(brief).startswith("option") else ""
        return Message(noun + GONE, (change.member or "" if noun else subject,))
    if brief.template.startswith("{} ") and subject.endswith(f".{brief.quoted[0]}"):
        return Message(brief.template, (subject, *brief.quoted[1:]))
    return Message(f"{{}}: {brief.template}", (change.public_name, *brief.quoted))


def _lost_path(change: Change) -> str | None:
    """Of a definition that stays where it is, but is no longer offered under that path."""
    if change.kind != "name" or change.reason_code != Why.NAME_REMOVED.code or not change.new:
        return None
    lost = set((change.old or "").split(", ")).difference(change.new.split(", "))
    return min(sorted(lost), key=len, default=None)


def _without_types(brief: Message) -> Message:
    """Other annotations make nothing fail, so they are told only if nothing else differs."""
    if not brief.template.startswith("{} "):
        return brief
    quoted = iter(brief.quoted[1:])
    clauses = [
        Message(each, tuple(islice(quoted, each.count("{}"))))
        for each in brief.template.removeprefix("{} ").split("; ")
    ]
    kept = [each for each in clauses if not each.template.startswith(_ABOUT_TYPES)] or clauses[:1]
    names = (name for each in kept for name in each.quoted)
    return Message("{} " + "; ".join(each.template for each in kept), (brief.quoted[0], *names))


def cause_at(site: Message, change: Change) -> Message:
    """What a package took from another is told under the name by which the site asks for it."""
    cause = cause_of(change)
    if cause.template == GONE and site.template == HAS_NO and change.member is None:
        asked, lost = ".".join(site.quoted), cause.quoted[0]
        if asked.partition(".")[0] != lost.partition(".")[0] and change.kind != "parents":
            return Message(GONE, (asked,))
    return cause


def _is_a_loss(change: Change) -> bool:
    return change.old is not None and change.new is None and change.kind != "parents"


def offer_of(change: Change, sides: Sides, definers: Definers) -> Message | None:
    if change.kind == "deprecation":
        said = change.new or ""
        return Message("The host says: {}", (said,)) if _has_words(said) else None
    if _lost_path(change):
        return Message("It is still at {}.", (change.name,))
    if change.kind in ("moved", "renamed"):
        return Message("There is now {}.", (change.name,))
    if not _is_a_loss(change):
        is_called = change.kind in ("method", "function", "constructor", "hook")
        fits = is_called and "(" in (new := change.new or "") and len(new) <= _LONGEST_SIGNATURE
        return Message("Now: {}", (new.removeprefix("private "),)) if fits else None
    if notice := _last_notice(change, sides):
        return Message("The old release said: {}", (notice,))
    word, module = (
        subject_of(change).rpartition(".")[2],
        sides.before.graph.modules.get(change.path),
    )
    if change.kind == "name" and module:
        for each in (each for each in module.imports if word in each.names and not each.path):
            return Message("It came from {}.", (each.name,))
    lost_module = module if module and module.name == subject_of(change) else None
    if lost_module and (source := _forwarded_to(lost_module, sides)):
        return Message("It came from {}.", (source,))
    if change.kind in ("name", "removed"):
        top = change.name.partition(".")[0]
        # Many packages have a module of the same name, such as `utils`.
        found = [each for each in definers(word) if not lost_module or each.startswith(f"{top}.")]
        found.sort(key=lambda name: (is_private(name), len(name)))
        if 0 < len(found) <= _MOST_NAMESAKES:
            return Message(f"There is now {slots(found)}.", tuple(found))
    return None


def _forwarded_to(module: Module, sides: Sides) -> str | None:
    """For a module that defined nothing, and took its names from a module or package that lasts."""
    if module.functions or sides.before.graph.cards_in(module.path):
        return None
    present = sides.now.graph.modules_by_name
    sources = [{*prefixes(each.name)} for each in module.imports if each.name in present]
    shared = max(set.intersection(*sources), key=len, default="") if sources else ""
    return shared if shared in present and not module.name.startswith(f"{shared}.") else None


def _last_notice(change: Change, sides: Sides) -> str | None:
    """That of its deprecation."""
    graph = sides.before.graph
    name = ".".join(filter(None, (change.name, change.member)))
    holder, _, word = name.rpartition(".")
    notices = [notice_of(getattr(e, "member", e)) for e in graph.names.resolve(name)]
    notices += (getattr(each, "served", {}).get(word) for each in graph.names.resolve(holder))
    return next(filter(_has_words, notices), None)


def _has_words(notice: str | None) -> bool:
    """Some have only the version since which they hold."""
    return any(map(str.isalpha, notice or ""))
