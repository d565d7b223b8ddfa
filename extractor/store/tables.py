"""The tables of the current format. A change here needs a migration, and a new FORMAT."""

import re

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

FORMAT = "1"
"""The newest migration. Knowing it spares most runs the import of Alembic."""

# Hashes are searched by range, which needs the order of bytes whatever the server's locale.
_HASH = String(64).with_variant(String(64, collation="C"), "postgresql")

metadata = MetaData()

snapshots = Table(
    "snapshots",
    metadata,
    Column("digest", _HASH, primary_key=True),
    Column("project", Text, nullable=False),
    Column("unit", Text, nullable=False),
)

# One for each `check --record` that had something to add. Their ids order the history,
# since the clocks of CI machines may disagree.
recordings = Table(
    "recordings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("seen_at", DateTime(timezone=True), nullable=False),
    Column("commit", _HASH),
    Column("dirty", Boolean, nullable=False),
    Column("run_id", Text),
    Index("recordings_by_commit", "commit"),
)

evaluations = Table(
    "evaluations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("snapshot", ForeignKey(snapshots.c.digest), nullable=False),
    # The snapshot's project and unit are repeated so that one index can filter and order.
    Column("project", Text, nullable=False),
    Column("unit", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("evaluator", Text, nullable=False),
    Column("compliance_status", Text, nullable=False),
    Column("policy_version", Text, nullable=False),
    Column("inputs_digest", _HASH, nullable=False),
    Column("result_digest", _HASH, nullable=False),
    Column("finding_count", Integer, nullable=False),
    Column("figures", JSON, nullable=False),
    Column("recorded_at", DateTime(timezone=True), nullable=False),
    Column("commit", _HASH),
    Column("dirty", Boolean, nullable=False),
    Column("run_id", Text),
    Column("last_recording", ForeignKey(recordings.c.id), nullable=False),
    UniqueConstraint("inputs_digest", "result_digest", name="evaluations_once"),
    Index("evaluations_by_snapshot", "snapshot"),
    Index("evaluations_by_time", "last_recording", "id"),
    sqlite_autoincrement=True,  # The id of a superseded evaluation is never given out again.
)

# Each index also holds the other filters, so that counting any mix of them reads no table row.
_FILTERS = ("project", "unit", "evaluator", "compliance_status")
for _first in _FILTERS:
    _columns = (_first, "last_recording", "id", *(name for name in _FILTERS if name != _first))
    Index(f"evaluations_by_{_first}", *(evaluations.c[name] for name in _columns))

findings = Table(
    "findings",
    metadata,
    Column("evaluation", ForeignKey(evaluations.c.id, ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("code", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("line", Integer, nullable=False),
    Column("blocking", Boolean, nullable=False),
    Column("detail", Text, nullable=False),
)

sightings = Table(
    "sightings",
    metadata,
    Column("evaluation", ForeignKey(evaluations.c.id, ondelete="CASCADE"), primary_key=True),
    Column("recording", ForeignKey(recordings.c.id), primary_key=True),
    Column("returned", Boolean, nullable=False),
    Index("sightings_by_recording", "recording"),
)


def storable(text: str) -> str:
    """Spell out what a text column cannot hold: NUL, and the bytes of an undecodable name."""
    return re.sub("[\0\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)
