"""The first format. Stores in use were made by this file, so it never changes."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

HASH = sa.String(64).with_variant(sa.String(64, collation="C"), "postgresql")
FILTERS = ("project", "unit", "evaluator", "compliance_status")


def upgrade() -> None:
    op.create_table(
        "snapshots",
        sa.Column("digest", HASH, primary_key=True),
        sa.Column("project", sa.Text, nullable=False),
        sa.Column("unit", sa.Text, nullable=False),
    )
    op.create_table(
        "recordings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("commit", HASH),
        sa.Column("dirty", sa.Boolean, nullable=False),
        sa.Column("run_id", sa.Text),
    )
    op.create_table(
        "evaluations",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("snapshot", HASH, sa.ForeignKey("snapshots.digest"), nullable=False),
        sa.Column("project", sa.Text, nullable=False),
        sa.Column("unit", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("evaluator", sa.Text, nullable=False),
        sa.Column("compliance_status", sa.Text, nullable=False),
        sa.Column("policy_version", sa.Text, nullable=False),
        sa.Column("inputs_digest", HASH, nullable=False),
        sa.Column("result_digest", HASH, nullable=False),
        sa.Column("finding_count", sa.Integer, nullable=False),
        sa.Column("figures", sa.JSON, nullable=False),
        sa.Column("recorded_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("commit", HASH),
        sa.Column("dirty", sa.Boolean, nullable=False),
        sa.Column("run_id", sa.Text),
        sa.Column("last_recording", sa.Integer, sa.ForeignKey("recordings.id"), nullable=False),
        sa.UniqueConstraint("inputs_digest", "result_digest", name="evaluations_once"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "findings",
        _part_of_evaluation(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("blocking", sa.Boolean, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )
    op.create_table(
        "sightings",
        _part_of_evaluation(),
        sa.Column("recording", sa.Integer, sa.ForeignKey("recordings.id"), primary_key=True),
        sa.Column("returned", sa.Boolean, nullable=False),
    )
    op.create_index("recordings_by_commit", "recordings", ["commit"])
    op.create_index("sightings_by_recording", "sightings", ["recording"])
    op.create_index("evaluations_by_snapshot", "evaluations", ["snapshot"])
    op.create_index("evaluations_by_time", "evaluations", ["last_recording", "id"])
    for first in FILTERS:
        columns = [first, "last_recording", "id", *(name for name in FILTERS if name != first)]
        op.create_index(f"evaluations_by_{first}", "evaluations", columns)


def _part_of_evaluation() -> sa.Column[int]:
    parent = sa.ForeignKey("evaluations.id", ondelete="CASCADE")
    return sa.Column("evaluation", sa.Integer, parent, primary_key=True)
