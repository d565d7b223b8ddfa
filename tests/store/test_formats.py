import json
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from extractor.model.errors import SystemModelError
from extractor.store.database import MIGRATIONS, open_database
from extractor.store.tables import FORMAT, metadata

# Written by the first release, and never to be made again: later migrations must read it.
FIRST_FORMAT = Path(__file__).with_name("format_1.db")


def test_the_migrations_make_the_tables_that_the_code_uses(store):
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == FORMAT
    with open_database(store.address) as database, database.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_store_of_the_first_format_is_read_and_written(file_store, run):
    shutil.copyfile(FIRST_FORMAT, file_store.address.file)
    expected = json.loads(FIRST_FORMAT.with_suffix(".json").read_bytes())
    assert [item.id for item in file_store.page().items] == [each["id"] for each in expected]
    for each in expected:
        shown = run("evaluations", "show", each["id"], "--store", file_store.url, "--format=json")
        assert each.items() <= json.loads(shown.out).items()
    assert file_store.record(file_store.verdict(inputs="other pages")) == 1
    assert file_store.page().total == len(expected) + 1


def test_a_store_from_a_newer_release_is_refused_and_left_alone(store):
    store.record(store.verdict())
    store.sql("UPDATE alembic_version SET version_num = '99'")
    before = store.row_counts()
    for use in (store.page, lambda: store.record(store.verdict(unit="till"))):
        with pytest.raises(SystemModelError, match=r"format 99.*newer release.*Upgrade"):
            use()
    assert store.row_counts() == before


def test_the_database_of_another_program_is_left_alone(store):
    store.sql("CREATE TABLE customers (name TEXT)")
    with pytest.raises(SystemModelError, match="tables of another program"):
        store.page()
    store.sql("CREATE TABLE alembic_version (proof_that_it_was_absent TEXT)")


@pytest.mark.parametrize("content", [b"my notes\n" * 99, FIRST_FORMAT.read_bytes()[:5000]])
def test_a_file_that_is_no_whole_database_is_left_alone(file_store, content):
    file_store.address.file.write_bytes(content)
    with pytest.raises(SystemModelError, match=r"store\.db: the store cannot be used"):
        file_store.record(file_store.verdict())
    assert file_store.address.file.read_bytes() == content
