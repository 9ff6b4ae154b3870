"""Alembic's entry point. It migrates on the connection that database.py hands over, within its transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
