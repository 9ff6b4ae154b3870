"""The tables, which are the same on a station and in a pool. docs/records/formats.md explains their columns.

A change here needs a new module in migrations/versions, and a higher VERSION.
"""

import sqlalchemy as sa

from .column_types import Json, Label, Text

VERSION = 1
metadata = sa.MetaData()

task_files = sa.Table(
    "task_files",
    metadata,
    sa.Column("sha256", Text, primary_key=True),
    sa.Column("source", Text, nullable=False),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", Text, primary_key=True),
    sa.Column("task", Label, nullable=False),
    sa.Column("task_name", Text, nullable=False),
    sa.Column("task_version", sa.BigInteger, nullable=False),
    sa.Column("task_sha256", Text, nullable=False),
    sa.Column("fit_sha256", Text, nullable=False),
    sa.Column("task_path", Text, nullable=False),
    sa.Column("station", Label, nullable=False),
    sa.Column("played", Text, nullable=False),
    sa.Column("started_at", sa.Double, nullable=False),
    # The rest sums the entries up, so that runs can be found without reading those.
    sa.Column("operator", Label, nullable=False),
    sa.Column("serial", Label, nullable=False),
    sa.Column("outcome", Text, nullable=False),
    sa.Column("ended_at", sa.Double),
    sa.Column("origin_s", sa.Double),
    sa.Column("right_first_time", sa.Boolean, nullable=False),
    sa.Column("report", Json, nullable=False),
    sa.Column("entry_count", sa.Integer, nullable=False),
    sa.Column("is_pooled", sa.Boolean, nullable=False),
    sa.Index("runs_by_start", "started_at", "id"),
    *(sa.Index(f"runs_by_{name}", name, "started_at", "id") for name in ("task", "outcome", "station")),
    *(sa.Index(f"runs_by_{name}", sa.text(f"lower({name})"), "started_at", "id") for name in ("operator", "serial")),
    sa.Index("runs_to_pool", "is_pooled", "started_at"),
)

entries = sa.Table(
    "entries",
    metadata,
    sa.Column("run_id", Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("key", Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("stamp_s", sa.Double),
    sa.Column("kind", Text, nullable=False),
    sa.Column("step", Text, nullable=False),
    sa.Column("by_person", sa.Boolean, nullable=False),
    sa.Column("details", Json, nullable=False),
    sa.UniqueConstraint("run_id", "key", name="entries_once"),
)

deletions = sa.Table(
    "deletions",
    metadata,
    sa.Column("run_id", Text, primary_key=True),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("is_pooled", sa.Boolean, nullable=False),
    sa.Index("deletions_in_order", "number", unique=True),
    sa.Index("deletions_to_pool", "is_pooled"),
)

# A run that was taken up again may have followed more than one version of its task.
task_file_uses = sa.Table(
    "task_file_uses",
    metadata,
    sa.Column("run_id", Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("sha256", Text, primary_key=True),
    sa.Index("task_file_uses_by_file", "sha256"),
)

# How far each station's exchange with the pool has got. A station has its own row only.
stations = sa.Table(
    "stations",
    metadata,
    sa.Column("id", Text, primary_key=True),
    sa.Column("receipt", sa.BigInteger, nullable=False),
    sa.Column("last_deletion", sa.Integer, nullable=False, default=0),
    sa.Column("last_deleted_run", Text, nullable=False, default=""),
)
