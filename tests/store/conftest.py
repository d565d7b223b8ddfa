"""Every test that takes `url` or `store` runs on SQLite and on PostgreSQL."""

import os
import socket
import threading
import uuid
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import create_engine, make_url

from extractor.model.config import Config
from extractor.model.evaluations import Query
from extractor.model.tree import Model, Unit
from extractor.model.verdicts import Finding, Verdict
from extractor.store.address import parse_address
from extractor.store.database import open_database
from extractor.store.identity import judgements
from extractor.store.reading import DatabaseReader
from extractor.store.service import listen, make_server, url_of
from extractor.store.writing import Occasion, write


@pytest.fixture(autouse=True)
def no_store_from_outside(monkeypatch):
    monkeypatch.delenv("SYSTEM_MODEL_STORE", raising=False)
    monkeypatch.delenv("SYSTEM_MODEL_TOKEN", raising=False)


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path, missing):
    """The URL of an empty database."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/store.db"
        return
    server = os.environ.get("SYSTEM_MODEL_TEST_POSTGRES")
    if not server:
        missing("needs PostgreSQL: run `.ci/with-postgres bin/test`")
    schema = f"test_{uuid.uuid4().hex}"
    engine = create_engine(parse_address(server, "the test server", Path()).url)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    options = f"-c search_path={schema} -c timezone=Asia/Tokyo"
    yield make_url(server).update_query_dict({"options": options}).render_as_string(False)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


class Store:
    """Writes hand-made verdicts. Each call opens the store anew, as each command does."""

    def __init__(self, url):
        self.url = url
        self.address = parse_address(url, "the test", Path())
        self.clock = datetime(2026, 1, 2, 3, 4, tzinfo=UTC)

    @staticmethod
    def verdict(status="compliant", *messages, evaluator="drift", unit="shop", **rest):
        findings = tuple(Finding(code="changed", message=m, path="a.md") for m in messages)
        fields = {"findings": findings, "policy": "1", **rest}
        return Verdict(evaluator=evaluator, unit=unit, status=status, **fields)

    def record(self, *verdicts, source="", project="mall", selection=".", config=None, **run):
        """`source` stands for the state of each unit's model."""
        model = Model(units=tuple(Unit(name, name, source) for name in ("shop", "till")))
        judged = judgements(
            verdicts, model, project=project, selection=selection, config=config or Config()
        )
        self.clock += timedelta(minutes=1)
        with open_database(self.address) as database:
            return write(database, judged, Occasion(self.clock, **run))

    def page(self, **filters):
        with open_database(self.address) as database:
            return DatabaseReader(database).page(Query(**filters))

    def statuses(self, **filters):
        return [item.compliance_status for item in self.page(**filters).items]

    def detail(self, evaluation_id):
        with open_database(self.address) as database:
            return DatabaseReader(database).detail(evaluation_id)

    def sql(self, statement):
        engine = create_engine(self.address.url)
        try:
            with engine.begin() as connection:
                result = connection.exec_driver_sql(statement)
                return result.all() if result.returns_rows else None
        finally:
            engine.dispose()

    def row_counts(self):
        tables = ("snapshots", "recordings", "evaluations", "findings", "sightings")
        return {table: self.sql(f"SELECT count(*) FROM {table}")[0][0] for table in tables}


@pytest.fixture
def store(url):
    return Store(url)


@pytest.fixture
def file_store(tmp_path):
    """For what does not depend on the database."""
    return Store(f"sqlite:///{tmp_path}/store.db")


@pytest.fixture
def serving():
    """Serve a store on a free loopback port. Returns the URL, and the log as it grows."""
    with ExitStack() as stack:

        def start(store, token=None):
            log = []
            listener = stack.enter_context(listen("127.0.0.1", 0, token))
            database = stack.enter_context(open_database(store.address))
            server = make_server(DatabaseReader(database), token, log.append)
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return url_of(listener), log

        yield start


@pytest.fixture
def closed_port():
    """A loopback port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
