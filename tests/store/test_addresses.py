import pytest

from extractor.model.errors import SystemModelError
from extractor.store.address import parse_address


@pytest.mark.parametrize(
    "template",
    [
        "postgresql://ann:hunter2@{place}/db",
        "postgres://ann:hunter2%40x@{place}/db",
        "postgresql://ann:a/hunter2#b@{place}/db",
        "postgresql://ann:a@hunter2@{place}/db",
        "postgresql://ann:a?hunter2@{place}/db",
        "postgresql://{place}/db?user=ann&password=hunter2",
        "postgresql://{place}/db?password=a@hunter2",
        "postgresql://{place}/db?sslpassword=hunter2&sslmode=hunter2",
        "postgresql://{place}/db?port=x&password=hunter2",
        "postgresql://ann:hunter2",
        "postgresql:/ann:hunter2@{place}/db",
        "mysql://ann:hunter2@{place}/db",
        "ann:hunter2@{place}/db",
        "host=127.0.0.1 password=hunter2",
        "http://ann:hunter2@{place}",
        "http://{place}/?token=hunter2",
    ],
)
def test_passwords_never_show(run, closed_port, template):
    url = template.format(place=f"127.0.0.1:{closed_port}")
    result = run("evaluations", "list", "--store", url)
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("error: ")
    assert "hunter2" not in result.err


@pytest.mark.parametrize("scheme", ["postgresql", "http"])
def test_an_unreachable_store_is_named(run, closed_port, scheme):
    url = f"{scheme}://127.0.0.1:{closed_port}/db"
    result = run("evaluations", "list", "--store", url)
    assert result.code == 2
    assert result.err.startswith(f"error: {url}: the store cannot be ")
    assert "refused" in result.err


@pytest.mark.parametrize(
    "text", ["", "store.db", "sqlite://", "sqlite:///:memory:", "http://", "http://localhost:99999"]
)
def test_what_is_no_store_gets_the_forms_to_use(text, tmp_path):
    with pytest.raises(SystemModelError, match=r"^--store: .* Write sqlite:///FILE"):
        parse_address(text, "--store", tmp_path)


def test_a_file_name_is_taken_as_written(file_store, tmp_path):
    file_store.address = parse_address("sqlite:///é 100%41/a@b#c.db\n", "--store", tmp_path)
    file_store.record(file_store.verdict())
    assert (tmp_path / "é 100%41/a@b#c.db").is_file()


def test_a_mistyped_file_is_neither_created_nor_called_empty(file_store, run):
    result = run("evaluations", "list", "--store", file_store.url)
    assert result.code == 2
    assert "there is no such store" in result.err
    assert not file_store.address.file.exists()


def test_a_folder_is_no_store(run, tmp_path):
    result = run("evaluations", "list", "--store", f"sqlite:///{tmp_path}")
    assert result.code == 2
    assert "not a regular file" in result.err
