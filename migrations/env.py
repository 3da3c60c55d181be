"""Runs on the connection, and inside the transaction, that `migrating` opened."""

from alembic import context

from pyramid_solitaire.infra.postgres.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
with context.begin_transaction():
    context.run_migrations()
