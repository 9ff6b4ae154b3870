"""Run records: what happened in every live run, kept in SQLite and pooled in PostgreSQL."""
