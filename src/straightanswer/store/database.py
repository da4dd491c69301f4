"""Opening the store: one private SQLite file that several processes can share."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from straightanswer.core.errors import InputError

# Folder N holds the statements that take a store from format N - 1 to format N.
SCHEMA = Path(__file__).with_name("schema")
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"stra")


def home() -> Path:
    """Return the folder for the user's store and saved calibrations."""
    return Path(os.environ.get("STRAIGHTANSWER_HOME") or user_data_path("straightanswer"))


def default_path() -> Path:
    return home() / "store.sqlite"


class Store:
    """A connection to the store, for one thread at a time. Other modules here hold the queries."""

    def __init__(self, path: Path | None) -> None:
        """Open or create the file at `path`. With None, work in a file that vanishes on closing."""
        self.path = path
        try:
            if path and not path.exists():
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self.db = sqlite3.connect(
                path or "", timeout=120, isolation_level=None, check_same_thread=False
            )
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"{path}: cannot be opened as a store: {error}. "
                "Name another file with --store, or use --no-store."
            ) from error

    @classmethod
    def open(cls, where: "str | Path | bool | None" = None) -> Self:
        """Open the named file, the user's own store (None or True), or no lasting store (False)."""
        if where is False:
            return cls(None)
        return cls(default_path() if where is None or where is True else Path(where).expanduser())

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Run statements as one transaction. Never await inside it: tasks share the connection."""
        if self.db.in_transaction:
            yield self.db
            return
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield self.db

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that deleted text is gone from the disk."""
        self.db.execute("VACUUM")
        self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self) -> None:
        if self._version() < FORMAT_VERSION:
            with self.writing():
                # Read again under the lock: another process may have just done this.
                for version in range(self._version() + 1, FORMAT_VERSION + 1):
                    for statement in _statements(SCHEMA / str(version)):
                        self.db.execute(statement)
                self.db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                self.db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        self._use_write_ahead_log()
        self.db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )

    def _use_write_ahead_log(self) -> None:
        try:
            self.db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this lock. The process that holds it is making the same
            # change, which lasts in the file.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise

    def _version(self) -> int:
        version, owner, tables = self.db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise InputError(f"{self.path}: this database belongs to another program.")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path}: written in store format {version}, and this version of "
                f"straightanswer reads up to {FORMAT_VERSION}. Upgrade straightanswer."
            )
        return int(version)


def _statements(folder: Path) -> Iterator[str]:
    # `executescript` would commit, and so let a second process see half a schema.
    for script in sorted(folder.glob("*.sql")):
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
