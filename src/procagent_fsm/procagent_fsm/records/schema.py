"""The tables, which are the same on a station and in a pool. docs/records/formats.md explains their columns.

A change here needs a new module in migrations/versions, and a higher VERSION.
"""

import sqlalchemy as sa

VERSION = 1
metadata = sa.MetaData()

task_files = sa.Table(
    "task_files",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("task_name", sa.Text, nullable=False),
    sa.Column("task_version", sa.Integer, nullable=False),
    sa.Column("task_sha256", sa.Text, nullable=False),
    sa.Column("fit_sha256", sa.Text, nullable=False),
    sa.Column("task_path", sa.Text, nullable=False),
    sa.Column("station", sa.Text, nullable=False),
    sa.Column("played", sa.Text, nullable=False),
    sa.Column("started_at", sa.Double, nullable=False),
    # The rest sums the entries up, so that runs can be found without reading those.
    sa.Column("operator", sa.Text, nullable=False),
    sa.Column("serial", sa.Text, nullable=False),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("ended_at", sa.Double),
    sa.Column("origin_s", sa.Double),
    sa.Column("right_first_time", sa.Boolean, nullable=False),
    sa.Column("report", sa.JSON, nullable=False),
    sa.Column("entry_count", sa.Integer, nullable=False),
    sa.Column("is_pooled", sa.Boolean, nullable=False),
    sa.Index("runs_by_start", "started_at", "id"),
    *(sa.Index(f"runs_by_{name}", name, "started_at", "id") for name in ("task", "outcome", "station")),
    *(sa.Index(f"runs_by_{name}", sa.text(f"lower({name})"), "started_at", "id") for name in ("operator", "serial")),
    sa.Index("runs_to_pool", "is_pooled"),
)

entries = sa.Table(
    "entries",
    metadata,
    sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("stamp_s", sa.Double),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("step", sa.Text, nullable=False),
    sa.Column("by_person", sa.Boolean, nullable=False),
    sa.Column("details", sa.JSON, nullable=False),
    sa.UniqueConstraint("run_id", "key", name="entries_once"),
)

deletions = sa.Table(
    "deletions",
    metadata,
    sa.Column("run_id", sa.Text, primary_key=True),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("is_pooled", sa.Boolean, nullable=False),
)
