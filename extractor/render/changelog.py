"""A draft of release notes, in Markdown. It has only the changes to the API."""

from extractor.checks.diff.report import Change, Difference
from extractor.graph.grouping import grouped
from extractor.render.diff import gravity
from extractor.render.markdown import span

_SECTIONS = ("Removed", "Changed", "Deprecated", "Added")
_TOLD_BY_NAME = ("added", "removed", "name", "field", "attribute", "method")


def difference_changelog(difference: Difference) -> str:
    changes = sorted((each for each in difference.changes if each.api), key=gravity)
    by_unit = grouped((change.unit, change) for change in changes)
    versions = {each.unit: each.new for each in difference.releases if each.new != each.old}
    parts = []
    for unit, own in sorted(by_unit.items()):
        version = span(versions[unit] or "") if versions.get(unit) else "unreleased"
        parts.append(f"## {span(unit)} {version}")
        sections = grouped((_section(change), _item(change)) for change in own)
        for title in filter(sections.__contains__, _SECTIONS):
            parts += [f"### {title}", "\n".join(sections[title])]
    return "\n\n".join(parts) or f"No change to the API against {span(difference.against)}."


def _section(change: Change) -> str:
    if change.kind == "deprecation":
        return "Deprecated"
    if change.kind in ("guard", "flag", "parents", "kind", "python", "requirement"):
        return "Changed"
    if change.old is not None and change.new is None:
        return "Removed"
    return "Added" if change.old is None and not change.breaking else "Changed"


def _item(change: Change) -> str:
    if _section(change) in ("Removed", "Added") and change.kind in _TOLD_BY_NAME:
        text = span(".".join(filter(None, (change.public_name, change.member)))) + "."
    else:
        text = f"{span(change.public_name)}: {change.brief.spell(span)}."
        text += f" **Breaking.** {change.reason.spell(span)}" if change.reason else ""
    if change.breaking and (change.deprecated or _section(change) == "Removed"):
        text += " It was deprecated." if change.deprecated else " It was not deprecated."
    return f"- {text}"
