"""Verdicts as a store keeps them. These records are the JSON of `evaluations` and `serve`."""

from datetime import datetime
from typing import Annotated, Protocol

from msgspec import Meta, Struct

from extractor.model.verdicts import Evaluator, Finding, Status

MAX_PAGE_SIZE = 500
MAX_OFFSET = 1_000_000_000
HashStart = Annotated[str, Meta(pattern="^[0-9a-fA-F]{4,64}$")]


class Sighting(Struct, frozen=True, kw_only=True):
    """One run of `check` that gave an evaluation."""

    seen_at: datetime
    commit: str | None
    dirty: bool
    """True if tracked files differed from the commit."""
    run_id: str | None
    returned: bool
    """True if another evaluation had taken its place since it was last seen."""


class Evaluation(Struct, frozen=True, kw_only=True):
    """One evaluator's verdict on one snapshot, with the run that first gave it and the latest."""

    id: int
    project: str
    unit: str
    path: str
    """What was checked: the unit's folder, or the part of it that PATH selected."""
    snapshot: str
    evaluator: Evaluator
    compliance_status: Status
    policy_version: str
    finding_count: int
    figures: dict[str, int | float]
    recorded_at: datetime
    commit: str | None
    dirty: bool
    run_id: str | None
    last_seen: Sighting


class EvaluationDetail(Evaluation, frozen=True, kw_only=True):
    """An evaluation with its findings, in order, and its history, newest first."""

    findings: tuple[Finding, ...]
    history: tuple[Sighting, ...]
    snapshot_commits: tuple[str, ...]


class EvaluationPage(Struct, frozen=True):
    """Some evaluations, the most recently seen first. `total` counts all that match."""

    items: tuple[Evaluation, ...]
    total: int


class Refusal(Struct, frozen=True):
    """Why a request has no answer."""

    detail: str


class Query(Struct, frozen=True, kw_only=True):
    """Which evaluations to list. `snapshot` and `commit` are the starts of hashes."""

    evaluator: Evaluator | None = None
    status: Status | None = None
    project: str | None = None
    unit: str | None = None
    snapshot: HashStart | None = None
    commit: HashStart | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE_SIZE)] = 50
    offset: Annotated[int, Meta(ge=0, le=MAX_OFFSET)] = 0


class EvaluationSource(Protocol):
    """A database, or a `serve` in front of one."""

    def page(self, query: Query) -> EvaluationPage: ...

    def detail(self, evaluation_id: int) -> EvaluationDetail | None: ...
