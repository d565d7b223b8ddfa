"""Whether the pages on disk are those that the source gives."""

from collections.abc import Mapping

from extractor.checks.digest import digest
from extractor.model.pages import FORMAT, ReadBack, StoredPages
from extractor.model.verdicts import Finding, Verdict


def drift_verdict(
    unit: str, expected: Mapping[str, str], stored: StoredPages, read_back: ReadBack
) -> Verdict:
    found = stored.texts
    stale = sorted(n for n in {*expected, *found} if expected.get(n) != found.get(n))
    findings: tuple[Finding, ...] = ()
    if stale:  # Most runs have none, and are spared loading what explains them.
        from extractor.checks.stale_pages import stale_page_findings

        findings = tuple(stale_page_findings(stale, expected, stored, read_back))
    return Verdict(
        evaluator="drift",
        unit=unit,
        status="non_compliant" if findings else "compliant",
        findings=findings,
        figures={"pages": len(expected), "stale": len(stale)},
        policy=f"1/format={FORMAT}/{stored.folder}",
        # Templates and config are inputs too, and show in what is expected.
        inputs=digest(
            {f"found/{name}": text for name, text in found.items()}
            | {f"expected/{name}": expected[name] for name in stale if name in expected}
            | {f"foreign/{name}": "" for name in stored.in_the_way(expected)}
        ),
    )
