"""The verdict of `references` on one unit's notes."""

import re
from collections.abc import Callable, Iterator, Mapping

from extractor.checks.digest import digest
from extractor.checks.references.existence import Existence
from extractor.model.verdicts import Finding, Verdict

_IGNORE = re.compile(r"<!--\s*system-model:\s*ignore(-file)?\s*-->")
_MAX_NAME = 300
_NAME = re.compile(r"@?((?:::)?[^\W\d]\w*(?:(?:\.|::|#)[^\W\d]\w*)*[?!]?)(?:\(.*\)|\[.*\])?")
_FILE_OR_HOST = re.compile(
    r"\.(py[icx]?|rb|gemspec|md|rst|txt|toml|json|ya?ml|ini|cfg|conf|env|lock|log|csv|xml|html|css"
    r"|js|ts|sh|sql|db|sqlite3?|png|svg|zip|gz|whl|exe|git|service|com|org|net|io|dev|local)$"
)


def references_verdict(
    unit: str, notes: Mapping[str, str], names: Callable[[], Existence]
) -> Verdict:
    """`names` is only called if a note has a name to look up."""
    findings = []
    checked = 0
    for path, text in notes.items():
        for line, name in _names_in(text):
            checked += names().is_ours(name)
            miss = names().miss(name)
            if miss and (miss.certain or miss.nearest):
                said = "does not exist" if miss.certain else "may not exist"
                hint = f". Did you mean `{miss.nearest}`?" if miss.nearest else ""
                findings.append(
                    Finding(
                        code="unknown-name" if miss.certain else "doubtful-name",
                        message=f"`{name}` {said}{hint}",
                        path=path,
                        line=line,
                        blocking=miss.certain,
                    )
                )
    return Verdict(
        evaluator="references",
        unit=unit,
        status="non_compliant" if any(finding.blocking for finding in findings) else "compliant",
        findings=tuple(findings),
        figures={"notes": len(notes), "names": checked},
        policy="1",
        # A name may be another unit's, so the findings stand for the rest of the workspace.
        inputs=digest({**notes, "": "\n".join(finding.message for finding in findings)}),
    )


def _names_in(text: str) -> Iterator[tuple[int, str]]:
    if any(
        found[1] and not text[: found.start()].endswith("`") for found in _IGNORE.finditer(text)
    ):
        return
    lines = text.split("\n")
    for line, span in dict.fromkeys(_code_spans(text, lines)):
        found = _NAME.fullmatch(span.strip()) if len(span) <= _MAX_NAME else None
        if found and not _FILE_OR_HOST.search(span) and not _IGNORE.search(lines[line - 1]):
            yield line, found[1]


def _code_spans(text: str, lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each code span with its line. Code blocks and comments have none."""
    from markdown_it import MarkdownIt  # Late: most units have no notes.

    for block in MarkdownIt("commonmark").enable("table").parse(text):
        if block.type != "inline" or block.map is None:
            continue
        # The parser gives the lines of a block only, so look for each span after the one before.
        source = "\n".join(lines[slice(*block.map)])
        position, line = 0, block.map[0] + 1
        for span in (
            child.content for child in block.children or () if child.type == "code_inline"
        ):
            start = source.find(f"`{span}`", position)
            if start >= 0 or (start := source.find(f"` {span} `", position)) >= 0:
                line += source.count("\n", position, start)
                position = start + len(span) + 2
            yield line, span
