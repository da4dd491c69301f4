"""Reaching the graph server. Every value travels as a parameter, never inside a statement."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, SecretStr, field_validator, model_validator

from straightanswer.core.errors import InputError, StraightAnswerError, require_extra
from straightanswer.core.settings import Settings, kebab, parse_settings, read_yaml, suggest

if TYPE_CHECKING:
    from neo4j import Record, Session

BATCH_ROWS = 1000
_VARIABLES = {
    "neo4j_url": ("NEO4J_URI", "NEO4J_URL"),
    "neo4j_user": ("NEO4J_USERNAME", "NEO4J_USER"),
    "neo4j_password": ("NEO4J_PASSWORD",),
    "neo4j_database": ("NEO4J_DATABASE",),
}
_KEYS = "neo4j-url, neo4j-user and neo4j-password"
NO_SERVER = (
    f"This needs a Neo4j server. Name it with `neo4j-credentials` ({_KEYS}), "
    "or set NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD."
)


class Credentials(Settings):
    """Where the graph is. The environment supplies what is left out."""

    neo4j_url: str | None = None
    neo4j_user: str | None = None
    neo4j_password: SecretStr | None = Field(None, exclude=True)
    neo4j_database: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        # Without the space after its colon, a password is part of the key.
        for key in given if isinstance(given, Mapping) else ():
            if (name := str(key)).replace("-", "_") not in _VARIABLES:
                hint = suggest(name.partition(":")[0], map(kebab, _VARIABLES))
                raise ValueError(f"a key is unknown, or lacks the space after its colon. {hint}")
        return given

    @field_validator("neo4j_url")
    @classmethod
    def _holds_no_password(cls, url: str | None) -> str | None:
        if url and "@" in url:
            raise ValueError("give the user and password apart, not inside the address")
        return url

    def completed(self) -> "Credentials":
        found = {
            key: getattr(self, key) or next(filter(None, map(os.environ.get, names)), None)
            for key, names in _VARIABLES.items()
        }
        return parse_settings(Credentials, found, "NEO4J_URI")


def read_credentials(path: Path) -> Credentials:
    # Neither the name nor the cause is repeated: either may hold a password that was misplaced.
    if not os.path.isfile(path):  # noqa: PTH113 - Path raises on a name that is too long.
        raise InputError(f"no such credentials file. It holds {_KEYS}.")
    try:
        keys = read_yaml(path)
    except InputError:
        raise InputError(f"{path}: not valid YAML. Put the password in quotes.") from None
    return parse_settings(Credentials, keys, str(path))


class Graph:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._indexed: set[str] = set()

    def index(self, label: str) -> None:
        """Make `key` unique among a label's nodes, which also makes finding one quick."""
        if label not in self._indexed:
            self._indexed.add(label)
            self.write(
                f"CREATE CONSTRAINT `{label}_key` IF NOT EXISTS"
                f" FOR (n:`{label}`) REQUIRE n.key IS UNIQUE"
            )

    def read(self, query: str, **values: Any) -> Iterator["Record"]:
        """Run a query that can change nothing."""
        # Not every server enforces read access, so the transaction is also never committed.
        transaction = self._session.begin_transaction()
        try:
            result = transaction.run(query, values)
            yield from result
            if result.consume().counters.contains_updates:
                raise InputError("query: it may only read. Its changes were undone.")
        finally:
            transaction.close()

    def write(self, statement: str, **values: Any) -> None:
        self._session.execute_write(lambda writer: writer.run(statement, values).consume())

    def write_each(self, statement: str, rows: Iterable[Mapping[str, Any]]) -> int:
        """Run a statement on each `row`, a batch at a time, and return how many there were."""
        count, remaining = 0, iter(rows)
        while batch := list(islice(remaining, BATCH_ROWS)):
            self.write(f"UNWIND $rows AS row {statement}", rows=batch)
            count += len(batch)
        return count


@contextmanager
def connect(given: Credentials) -> Iterator[Graph]:
    """Open a session, and turn the driver's errors into messages."""
    credentials = given.completed()
    if not (url := credentials.neo4j_url):
        raise InputError(NO_SERVER)
    require_extra("neo4j", "neo4j")
    from neo4j import READ_ACCESS, GraphDatabase, exceptions

    password = credentials.neo4j_password
    auth = (credentials.neo4j_user or "neo4j", password.get_secret_value()) if password else None
    try:
        with GraphDatabase.driver(
            url, auth=auth, telemetry_disabled=True, warn_notification_severity="OFF"
        ) as driver:
            driver.verify_connectivity()
            with driver.session(
                database=credentials.neo4j_database, default_access_mode=READ_ACCESS
            ) as session:
                yield Graph(session)
    except exceptions.AuthError:
        raise InputError(f"{url}: the server refused the user or the password.") from None
    except exceptions.ClientError as error:
        raise InputError(f"{url}: {error.message}") from error
    except exceptions.Neo4jError as error:
        raise StraightAnswerError(f"{url}: {error.message}") from error
    except exceptions.ConfigurationError as error:
        raise InputError(f"{url}: write the address as bolt://HOST:7687. {error}") from error
    except exceptions.DriverError as error:
        cause = str(error).splitlines()[0]
        raise StraightAnswerError(f"{url}: no Neo4j server answers there. {cause}") from error
