"""The report of `unused`."""

from collections.abc import Sequence

from msgspec import Struct

from extractor.checks.unused import Unused
from extractor.render.terminal import few, one_line


class UnusedReport(Struct, frozen=True, kw_only=True):
    schema: int = 1
    unused: tuple[Unused, ...]
    languages_not_judged: tuple[str, ...]


def unused_text(report: UnusedReport) -> str:
    own = [each for each in report.unused if not each.public]
    public = [each for each in report.unused if each.public]
    lines = _lines(own)
    if public:
        lines += [""] * bool(own)
        lines += [
            "Unused here, but public, so that other repositories may use them:",
            *_lines(public),
        ]
    count = f"{len(report.unused)} unused" + (f", of which {len(public)} public" if public else "")
    lines += [""] * bool(lines)
    lines += [
        f"{count}." if report.unused else "Nothing is known to be unused.",
        "Not seen: names that are computed or stored in data, and callers in other repositories.",
        *(
            f"Not judged: {name}, whose calls are too seldom known."
            for name in report.languages_not_judged
        ),
    ]
    return "\n".join(lines)


def _lines(found: Sequence[Unused]) -> list[str]:
    return [
        one_line(
            f"{each.path}:{each.line}: {each.kind} {each.name}"
            + (f" (used only by {', '.join(few(each.used_by))})" if each.used_by else "")
        )
        for each in found
    ]
