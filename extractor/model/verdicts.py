"""What `check` says."""

from typing import Literal

from msgspec import Struct

Evaluator = Literal["drift", "coverage", "references", "rules", "wiring"]
Status = Literal["compliant", "non_compliant", "errored"]


class Finding(Struct, frozen=True, kw_only=True):
    """One thing that an evaluator found. Only a blocking one fails the check."""

    code: str
    message: str
    path: str
    line: int = 1
    blocking: bool = True
    detail: str = ""
    """Further lines for a reader, such as a diff or an import chain."""


class Verdict(Struct, frozen=True, kw_only=True):
    """One evaluator's result for one unit. `errored` means that it could not judge."""

    evaluator: Evaluator
    unit: str
    status: Status
    findings: tuple[Finding, ...] = ()
    figures: dict[str, float] = {}
    policy: str = ""
    """Changes whenever the evaluator's rules or their config do."""
    inputs: str = ""
    """A digest of what was judged besides the unit's model, such as pages on disk."""
