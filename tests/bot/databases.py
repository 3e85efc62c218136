"""Empty databases for tests. BUGBRIEF_POSTGRES holds the URL of a server on which they may create their own."""

import os
from contextlib import contextmanager
from secrets import token_hex

from sqlalchemy import NullPool, create_engine, make_url

POSTGRES = os.environ.get("BUGBRIEF_POSTGRES")
NO_POSTGRES = "needs a PostgreSQL server: set BUGBRIEF_POSTGRES, as .ci/run does"


def plain_engine(url, **options):
    """A way in that leaves the schema alone."""
    encoding = {} if url.get_backend_name() == "sqlite" else {"client_encoding": "utf8"}
    return create_engine(url, poolclass=NullPool, connect_args=encoding, **options)


@contextmanager
def scratch_postgres():
    """Yields the URL of a new database, and drops it afterwards."""
    server, name = make_url(POSTGRES).set(drivername="postgresql+psycopg"), f"bugbrief_test_{token_hex(4)}"
    with plain_engine(server, isolation_level="AUTOCOMMIT").connect() as connection:
        # The worst case, and what a cluster gives that was made where no locale is set.
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'")
        try:
            yield server.set(database=name)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
