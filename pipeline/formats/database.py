"""Streams notes from a SQL query: OMOP's NOTE table by default."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import sqlalchemy
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError, ProgrammingError

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.tables.columns import Row
from ocpipe.pipeline.formats.tables.notes import note_columns, notes_of_rows
from ocpipe.pipeline.note import Note

OMOP_QUERY = "SELECT * FROM note ORDER BY note_id"
PASSWORD_VARIABLE = "OCPIPE_DB_PASSWORD"

_SQLITE_QUERY_FAULTS = ("no such", "near ", "ambiguous", "incomplete", "file is not", "database is", "attempt to")


def read_database(url: str, options: ReadOptions, notices: Counter[str]) -> Iterator[Note]:
    """Yields the query's notes. If it fails, also halfway, the last is a note with a `problem`."""
    address = _address(url)
    # The query part of a URL may hold a password too.
    source = sqlalchemy.URL.create(address.drivername, None, None, address.host, address.port, address.database)
    try:
        for note in notes_of_rows(partial(_rows, address, str(source), options), "row", options, notices):
            note.source = str(source)
            yield note
    except OcpipeError as error:
        yield Note("query", origin=str(source), problem=str(error), source=str(source), id_basis="position")


def _address(url: str) -> sqlalchemy.URL:
    try:
        address = sqlalchemy.make_url(url)
    except (ArgumentError, ValueError):
        raise OcpipeError("A database is named like postgresql://USER@HOST/DATABASE or sqlite:///FILE.") from None
    if "@" in f"{address.host}{address.database if address.host else ''}":
        raise OcpipeError(f"The database URL has a second @. Put the password in {PASSWORD_VARIABLE}.")
    if address.get_backend_name() == "sqlite":
        if not Path(address.database or "").is_file():  # SQLite would make an empty one
            raise OcpipeError(f"There is no SQLite file '{address.database or ''}'. Write sqlite:///FILE.")
        return address
    if address.drivername.endswith("+mysqlconnector"):  # SQLAlchemy has turned its streaming off, for a bug in it
        raise OcpipeError(
            "The driver mysqlconnector would hold all notes in memory. Install PyMySQL, and write "
            f"{address.get_backend_name()}+pymysql://."
        )
    if address.drivername in ("postgres", "postgresql"):
        # Left to itself, the driver cannot talk to a database in SQL_ASCII.
        address = address.set(drivername="postgresql+psycopg", query={"client_encoding": "utf8", **address.query})
    return address.set(password=address.password or os.environ.get(PASSWORD_VARIABLE))


def _rows(address: sqlalchemy.URL, source: str, options: ReadOptions) -> Iterator[Row]:
    columns, number = note_columns(options), 0
    with _connect(address, source) as connection:
        # Without parameters, the % and : of the user's query reach the database as they are.
        streaming = connection.execution_options(stream_results=True, max_row_buffer=256, no_parameters=True)
        try:
            with streaming.exec_driver_sql((options.query or OMOP_QUERY).strip().removesuffix(";")) as result:
                header = tuple(result.keys()) if result.returns_rows else ()
                columns.check(f"The query on {source}", header)
                layout = columns.layout(f"The query on {source}", header)
                for number, values in enumerate(result, 1):
                    yield layout.typed_row(f"{source}, row {number}", values, options.encoding)
        except DBAPIError as error:
            fix = "" if options.query or number else " For a table other than OMOP's NOTE, give --query."
            raise OcpipeError(f"The query on {source} failed after {number} rows: {_cause(error)}.{fix}") from None


@contextmanager
def _connect(address: sqlalchemy.URL, source: str) -> Iterator[sqlalchemy.Connection]:
    """Opens a connection on which nothing is ever committed."""
    try:
        connection = sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool).connect()
    except NoSuchModuleError:
        raise OcpipeError(f"SQLAlchemy knows no kind of database '{address.drivername}'.") from None
    except ImportError as error:
        raise OcpipeError(f"{source} needs a driver. Install the Python package for '{error.name}'.") from None
    except (DBAPIError, ArgumentError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise OcpipeError(f"Cannot connect to {source}: {cause}. A password goes in {PASSWORD_VARIABLE}.") from None
    with connection:
        if address.get_backend_name() == "sqlite":
            connection.exec_driver_sql("PRAGMA query_only = ON")
            driver = connection.connection.driver_connection
            assert driver is not None
            driver.text_factory = bytes  # SQLite stores any bytes as text
        yield connection


def _cause(error: DBAPIError) -> str:
    """Returns the message of an error about the query. One about the data may quote a cell, and gives only its type."""
    message = str(error.orig).partition("\n")[0].removesuffix(".")
    about_query = isinstance(error, ProgrammingError) or message.startswith(_SQLITE_QUERY_FAULTS)
    return message if about_query else type(error.orig).__name__
