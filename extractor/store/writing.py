"""Record the verdicts of one run.

A unit that is clean, drifts and is clean again leaves two evaluations and three sightings:

    recording 1   evaluation 1, compliant
    recording 2   evaluation 2, non_compliant
    recording 3   evaluation 1, returned

Writers take turns (see database.py), so what one has read stays true until it commits.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from msgspec import structs
from sqlalchemy import Connection, delete, exists, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from extractor.store.database import Database
from extractor.store.identity import Judgement
from extractor.store.tables import evaluations, findings, recordings, sightings, snapshots, storable

# Evaluations that agree in these follow one another in time.
_SERIES = ("project", "unit", "path", "evaluator")


@dataclass(frozen=True)
class Occasion:
    """When, and on what checkout, `check` ran."""

    seen_at: datetime
    commit: str | None = None
    dirty: bool = False
    run_id: str | None = None


@dataclass(frozen=True)
class _Stored:
    """An evaluation that is in the store already."""

    id: int
    displaced: bool
    """True if another has since been seen for its unit, path and evaluator."""
    same_run: bool


def write(database: Database, judgements: Sequence[Judgement], occasion: Occasion) -> int:
    """Store all or nothing, and return how many evaluations are new."""
    with database.transaction(write=True) as connection:
        _supersede_errors(connection, judgements, occasion)
        known = {
            (each.inputs_digest, each.result_digest): (each, _find(connection, each, occasion))
            for each in judgements
            if not _is_settled(connection, each)
        }.values()
        if all(stored and stored.same_run and not stored.displaced for _, stored in known):
            return 0

        added = insert(recordings).values(_row(**asdict(occasion)))
        recording = connection.execute(added.returning(recordings.c.id)).scalar_one()
        for judgement, stored in known:
            if stored:
                evaluation = stored.id
                renewed = update(evaluations).where(evaluations.c.id == evaluation)
                connection.execute(renewed.values(last_recording=recording))
            else:
                evaluation = _add(connection, judgement, occasion, recording)
            returned = bool(stored and stored.displaced)
            sighting = {"evaluation": evaluation, "recording": recording, "returned": returned}
            connection.execute(insert(sightings), sighting)
        return sum(stored is None for _, stored in known)


def _is_settled(connection: Connection, judgement: Judgement) -> bool:
    """Whether this is an error about inputs that already have a real verdict."""
    if judgement.verdict.status != "errored":
        return False
    real = exists().where(
        evaluations.c.inputs_digest == judgement.inputs_digest,
        evaluations.c.compliance_status != "errored",
    )
    return connection.execute(select(real)).scalar_one()


def _supersede_errors(
    connection: Connection, judgements: Sequence[Judgement], occasion: Occasion
) -> None:
    """Delete the errors about a snapshot, or a commit, that now has a real verdict.

    Their other inputs are not compared: an evaluator that failed may not have read them.
    """
    judged = {
        (*map(storable, (each.project, each.verdict.unit, each.path)), each.verdict.evaluator): each
        for each in judgements
        if each.verdict.status != "errored"
    }
    errors = (
        select(*evaluations.c["id", "snapshot", "commit", "dirty"], recordings.c.commit)
        .add_columns(*evaluations.c[_SERIES])
        .join_from(evaluations, recordings)
        .where(evaluations.c.compliance_status == "errored")
    )
    for error, snapshot, first, dirty, last, *series in connection.execute(errors).all():
        real = judged.get(tuple(series))
        retried = first and first == last == occasion.commit and not (dirty or occasion.dirty)
        if real and (retried or real.snapshot == snapshot):
            connection.execute(delete(evaluations).where(evaluations.c.id == error))


_later = evaluations.alias("later")
_DISPLACED = exists().where(
    _later.c.last_recording > evaluations.c.last_recording,
    *(_later.c[name] == evaluations.c[name] for name in _SERIES),
)


def _find(connection: Connection, judgement: Judgement, occasion: Occasion) -> _Stored | None:
    run = _row(commit=occasion.commit, dirty=occasion.dirty, run_id=occasion.run_id)
    found = connection.execute(
        select(evaluations.c.id, _DISPLACED, *(recordings.c[name] for name in run))
        .join_from(evaluations, recordings)
        .where(
            evaluations.c.inputs_digest == judgement.inputs_digest,
            evaluations.c.result_digest == judgement.result_digest,
        )
    ).first()
    if found is None:
        return None
    evaluation, displaced, *last_run = found
    return _Stored(evaluation, displaced, last_run == list(run.values()))


def _add(connection: Connection, judgement: Judgement, occasion: Occasion, recording: int) -> int:
    verdict = judgement.verdict
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    connection.execute(
        dialect.insert(snapshots).on_conflict_do_nothing(index_elements=["digest"]),
        _row(digest=judgement.snapshot, project=judgement.project, unit=verdict.unit),
    )
    row = _row(
        snapshot=judgement.snapshot,
        project=judgement.project,
        unit=verdict.unit,
        path=judgement.path,
        evaluator=verdict.evaluator,
        compliance_status=verdict.status,
        policy_version=verdict.policy,
        inputs_digest=judgement.inputs_digest,
        result_digest=judgement.result_digest,
        finding_count=len(verdict.findings),
        figures=verdict.figures,
        recorded_at=occasion.seen_at,
        commit=occasion.commit,
        dirty=occasion.dirty,
        run_id=occasion.run_id,
        last_recording=recording,
    )
    evaluation: int = connection.execute(
        insert(evaluations).returning(evaluations.c.id), row
    ).scalar_one()
    if verdict.findings:
        rows = [
            _row(evaluation=evaluation, position=position, **structs.asdict(finding))
            for position, finding in enumerate(verdict.findings)
        ]
        connection.execute(insert(findings), rows)
    return evaluation


def _row(**values: Any) -> dict[str, Any]:
    return {k: storable(v) if isinstance(v, str) else v for k, v in values.items()}
