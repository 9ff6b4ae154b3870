"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "task_files",
        sa.Column("sha256", sa.Text, primary_key=True),
        sa.Column("source", sa.Text, nullable=False),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("task_name", sa.Text, nullable=False),
        sa.Column("task_version", sa.BigInteger, nullable=False),
        sa.Column("task_sha256", sa.Text, nullable=False),
        sa.Column("fit_sha256", sa.Text, nullable=False),
        sa.Column("task_path", sa.Text, nullable=False),
        sa.Column("station", sa.Text, nullable=False),
        sa.Column("played", sa.Text, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("operator", sa.Text, nullable=False),
        sa.Column("serial", sa.Text, nullable=False),
        sa.Column("outcome", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("origin_s", sa.Double),
        sa.Column("right_first_time", sa.Boolean, nullable=False),
        sa.Column("report", sa.JSON, nullable=False),
        sa.Column("entry_count", sa.Integer, nullable=False),
        sa.Column("is_pooled", sa.Boolean, nullable=False),
    )
    op.create_index("runs_by_start", "runs", ["started_at", "id"])
    for column in ("task", "outcome", "station"):
        op.create_index(f"runs_by_{column}", "runs", [column, "started_at", "id"])
    for column in ("operator", "serial"):
        op.create_index(f"runs_by_{column}", "runs", [sa.text(f"lower({column})"), "started_at", "id"])
    op.create_index("runs_to_pool", "runs", ["is_pooled", "started_at"])
    op.create_table(
        "entries",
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
    op.create_table(
        "deletions",
        sa.Column("run_id", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("is_pooled", sa.Boolean, nullable=False),
    )
    op.create_index("deletions_in_order", "deletions", ["number"], unique=True)
    op.create_index("deletions_to_pool", "deletions", ["is_pooled"])
    op.create_table(
        "task_file_uses",
        sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("sha256", sa.Text, primary_key=True),
    )
    op.create_index("task_file_uses_by_file", "task_file_uses", ["sha256"])
    op.create_table(
        "stations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("receipt", sa.BigInteger, nullable=False),
        sa.Column("last_deletion", sa.Integer, nullable=False),
        sa.Column("last_deleted_run", sa.Text, nullable=False),
    )
