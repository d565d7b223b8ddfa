"""The verdict of `references` on one unit's notes."""

import re
from collections.abc import Callable, Iterator, Mapping

from extractor.checks.digest import digest
from extractor.checks.references.existence import Existence
from extractor.model.verdicts import Finding, Verdict

_IGNORE = re.compile(r"<!--\s*system-model:\s*ignore(-file)?\s*-->")
_MAX_NAME = 300
_NAME = re.compile(r"@?((?:::)?[^\W\d]\w*(?:(?:\.|::|#)[^\W\d]\w*)*[?!]?)(?:\(.*\)|\[.*\])?")
# `shop.py` is a file and `shop.com` a host. `shop.json` may be a module too, and so only warns.
_FILE_OR_HOST = re.compile(
    r"\.(py[icx]?|rb|gemspec|md|rst|txt|toml|ya?ml|ini|cfg|png|svg|gz|whl|exe|sqlite3|com|org)$"
)
_LIKELY_FILE_OR_HOST = re.compile(
    r"\.(json|csv|xml|html|css|js|ts|sh|sql|sqlite|zip|git|net|io|dev)$"
)


def references_verdict(
    unit: str,
    notes: Mapping[str, str],
    names: Callable[[], Existence],
    is_file: Callable[[str], bool],
) -> Verdict:
    """`names` is only called if a note has a name to look up."""
    findings = []
    checked = 0
    for path, text in notes.items():
        for line, name in _names_in(text):
            is_member = names().is_member(name)
            if _FILE_OR_HOST.search(name) and not (is_member and name.count(".") > 1):
                continue
            checked += names().is_ours(name)
            miss = names().miss(name)
            if miss is None or ("." in name and is_file(name)):
                continue
            may_be_file = _LIKELY_FILE_OR_HOST.search(name) and not is_member
            certain = miss.certain and not may_be_file
            if miss.certain or miss.nearest:
                said = "does not exist" if certain else "may not exist"
                hint = f". Did you mean `{miss.nearest}`?" if miss.nearest else ""
                findings.append(
                    Finding(
                        code="unknown-name" if certain else "doubtful-name",
                        message=f"`{name}` {said}{hint}",
                        path=path,
                        line=line,
                        blocking=certain,
                    )
                )
    return Verdict(
        evaluator="references",
        unit=unit,
        status="non_compliant" if any(finding.blocking for finding in findings) else "compliant",
        findings=tuple(findings),
        figures={"notes": len(notes), "names": checked},
        policy="2",
        # A name may be another unit's, so the findings stand for the rest of the workspace.
        inputs=digest({**notes, "": "\n".join(finding.message for finding in findings)}),
    )


def _names_in(text: str) -> Iterator[tuple[int, str]]:
    """Each code span that looks like a name, with its line. Code blocks and comments have none."""
    from extractor.checks.references.markdown import comments_and_spans  # Most units have no notes.

    comments, spans = comments_and_spans(text)
    marks = [
        (line + html.count("\n", 0, found.start()), found[1])
        for line, html in comments
        for found in _IGNORE.finditer(html)
    ]
    if any(whole_file for _, whole_file in marks):
        return
    ignored = {line for line, _ in marks}
    for line, span in dict.fromkeys(spans):
        found = _NAME.fullmatch(span.strip()) if len(span) <= _MAX_NAME else None
        if found and line not in ignored:
            yield line, found[1]
