"""Answer queries from a database."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, func, select

from extractor.model.evaluations import (
    Evaluation,
    EvaluationDetail,
    EvaluationPage,
    Query,
    Sighting,
)
from extractor.model.verdicts import Finding
from extractor.store.database import Database
from extractor.store.tables import evaluations, findings, recordings, sightings, storable

_LARGEST_ID = 2**31 - 1
_NEWEST_FIRST = (evaluations.c.last_recording.desc(), evaluations.c.id.desc())
_OWN = [name for name in Evaluation.__struct_fields__ if name != "last_seen"]
_SIGHTING = (*recordings.c["seen_at", "commit", "dirty", "run_id"], sightings.c.returned)
_EVALUATIONS = (
    select(*(evaluations.c[name] for name in _OWN), *_SIGHTING)
    .join_from(evaluations, recordings)
    .join(
        sightings,
        and_(
            sightings.c.evaluation == evaluations.c.id,
            sightings.c.recording == evaluations.c.last_recording,
        ),
    )
)


class DatabaseReader:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(self, query: Query) -> EvaluationPage:
        matching = select(evaluations.c.id).where(*_conditions(query))
        count = select(func.count()).select_from(matching.subquery())
        # The page is cut from an index alone, so rows that are skipped are never read.
        ids = matching.order_by(*_NEWEST_FIRST).limit(query.limit).offset(query.offset)
        with self._database.transaction() as connection:
            total = connection.execute(count).scalar_one()
            chosen = connection.scalars(ids).all() if query.offset < total else []
            wanted = _EVALUATIONS.where(evaluations.c.id.in_(chosen)).order_by(*_NEWEST_FIRST)
            rows = connection.execute(wanted).all()
            return EvaluationPage(tuple(Evaluation(**_fields(row)) for row in rows), total)

    def detail(self, evaluation_id: int) -> EvaluationDetail | None:
        if not 0 < evaluation_id <= _LARGEST_ID:
            return None
        with self._database.transaction() as connection:
            wanted = _EVALUATIONS.where(evaluations.c.id == evaluation_id)
            row = connection.execute(wanted).first()
            if row is None:
                return None
            found = connection.execute(_findings_of(evaluation_id)).mappings().all()
            history = connection.execute(_history_of(evaluation_id)).all()
            commits = connection.scalars(_commits_of(row.snapshot)).all()
        return EvaluationDetail(
            **_fields(row),
            findings=tuple(Finding(**finding) for finding in found),
            history=tuple(_sighting(sighting) for sighting in history),
            snapshot_commits=tuple(commits),
        )


def _conditions(query: Query) -> list[ColumnElement[bool]]:
    exact = {
        "project": query.project,
        "unit": query.unit,
        "evaluator": query.evaluator,
        "compliance_status": query.status,
    }
    # A hash or a unit selects few rows, which SQLite cannot know. `+ ""` bars a column's index.
    lead = "hash" if query.snapshot or query.commit else "unit" if query.unit else None
    conditions = [
        (evaluations.c[name] if lead in (None, name) else evaluations.c[name] + "")
        == storable(value)
        for name, value in exact.items()
        if value is not None
    ]
    if query.snapshot:
        conditions.append(_starts_with(evaluations.c.snapshot, query.snapshot))
    if query.commit:
        seen = select(sightings.c.evaluation).join_from(sightings, recordings)
        at_commit = seen.where(_starts_with(recordings.c.commit, query.commit))
        conditions.append(evaluations.c.id.in_(at_commit))
    return conditions


def _starts_with(column: ColumnElement[str], digits: str) -> ColumnElement[bool]:
    """A range, since SQLite uses no index for LIKE. `g` follows every hex digit."""
    return column.between(digits.lower(), f"{digits.lower()}g")


def _findings_of(evaluation_id: int) -> Select[Any]:
    return (
        select(*(findings.c[name] for name in Finding.__struct_fields__))
        .where(findings.c.evaluation == evaluation_id)
        .order_by(findings.c.position)
    )


def _history_of(evaluation_id: int) -> Select[Any]:
    return (
        select(*_SIGHTING)
        .join_from(sightings, recordings)
        .where(sightings.c.evaluation == evaluation_id)
        .order_by(recordings.c.id.desc())
    )


def _commits_of(snapshot: str) -> Select[Any]:
    """A dirty checkout says nothing of its commit's model."""
    return (
        select(recordings.c.commit)
        .select_from(evaluations.join(sightings))
        .join(recordings, recordings.c.id == sightings.c.recording)
        .where(evaluations.c.snapshot == snapshot)
        .where(recordings.c.commit.is_not(None), ~recordings.c.dirty)
        .group_by(recordings.c.commit)
        .order_by(func.max(recordings.c.id).desc())
    )


def _fields(row: Sequence[Any]) -> dict[str, Any]:
    fields = dict(zip(_OWN, row, strict=False))
    fields["recorded_at"] = _utc(fields["recorded_at"])
    return fields | {"last_seen": _sighting(row[len(_OWN) :])}


def _sighting(row: Sequence[Any]) -> Sighting:
    seen_at, commit, dirty, run_id, returned = row
    return Sighting(
        seen_at=_utc(seen_at), commit=commit, dirty=dirty, run_id=run_id, returned=returned
    )


def _utc(time: datetime) -> datetime:
    """SQLite drops the zone, and PostgreSQL answers in the server's."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
