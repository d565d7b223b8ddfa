"""From source on disk, through `check --record`, to `evaluations`."""

import json
import os
import subprocess
import sys

import pytest

PLUGINS = {
    "plugins/shop/shop/__init__.py": "",
    "plugins/shop/shop/errors.py": "class Refused(Exception): ...\n",
    "plugins/till/till/__init__.py": "class Till: ...\n",
}
EDIT = {"plugins/shop/shop/errors.py": "class Refused(ValueError): ...\n"}


@pytest.fixture
def root(tree, run):
    root = tree(PLUGINS)
    assert run("generate", root).code == 0
    return root


@pytest.fixture
def git(root):
    def call(*arguments):
        settings = ["-c", "user.name=Ann", "-c", "user.email=ann@example.invalid"]
        alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", "-C", root, *settings, *arguments]
        return subprocess.check_output(command, env=alone, text=True).strip()

    call("init", "--quiet")
    call("add", ".")
    call("commit", "--quiet", "-m", "Start")
    return call


@pytest.fixture
def items(run):
    def listed(*options):
        return json.loads(run("evaluations", "list", "--format", "json", *options).out)["items"]

    return listed


def test_recording_leaves_the_verdict_as_it_is(root, tree, run, url, items):
    tree(EDIT)
    plain = run("check", root, "--format", "json")
    for _ in range(2):
        recorded = run("check", root, "--format", "json", "--record", "--store", url, "--run-id", 7)
        assert (recorded.code, recorded.out) == (1, plain.out)
    assert "(0 new)" in recorded.err
    [item] = items("--store", url, "--status", "non_compliant")
    assert (item["unit"], item["evaluator"], item["run_id"]) == ("shop", "drift", "7")
    assert item["finding_count"] > 0


def test_the_history_of_a_plugin_that_drifts_and_is_put_back(root, tree, run, url, git, items):
    def record():
        git("commit", "--quiet", "--allow-empty", "-am", "Change")
        run("check", root, "--record", "--store", url)
        return git("rev-parse", "HEAD")

    def drift(unit, *options):
        found = items("--store", url, "--evaluator", "drift", "--unit", unit, *options)
        return [(i["compliance_status"], i["commit"], i["last_seen"]["commit"]) for i in found]

    first = record()
    tree(EDIT)
    second = record()
    tree(PLUGINS)
    third = record()
    assert drift("shop") == [("compliant", first, third), ("non_compliant", second, second)]
    assert drift("shop", "--commit", second[:7]) == [("non_compliant", second, second)]
    assert drift("till") == [("compliant", first, third)]


def test_changed_pages_are_new_inputs_for_the_same_snapshot(root, tree, run, items):
    tree(EDIT)
    run("check", root, "--record")
    run("generate", root)
    run("check", root, "--record")
    new, old = items(root, "--unit", "shop", "--evaluator", "drift")
    assert (new["compliance_status"], old["compliance_status"]) == ("compliant", "non_compliant")
    assert new["snapshot"] == old["snapshot"]


def test_a_comment_makes_no_new_snapshot(root, tree, run):
    run("check", root, "--record")
    tree({name: f"# Copyright\n\n{text}" for name, text in PLUGINS.items()})
    assert "(0 new)" in run("check", root, "--record").err


def test_an_unreadable_file_is_recorded_as_errored(root, tree, run, items):
    tree({"plugins/shop/shop/errors.py": "class Refused(:\n"})
    assert run("check", root, "--record").code == 2
    [item] = items(root, "--unit", "shop", "--evaluator", "drift")
    assert item["compliance_status"] == "errored"


def test_an_error_is_superseded_once_the_same_model_can_be_judged(root, run, items):
    notes = root / "plugins/shop/design/notes.md"
    notes.touch()
    os.truncate(notes, 20 * 2**20)
    assert run("check", root, "--record").code == 2
    assert [item["evaluator"] for item in items(root, "--status", "errored")] == ["references"]
    notes.write_text("Short.")
    assert run("check", root, "--record").code == 0
    assert items(root, "--status", "errored") == []


def test_the_same_check_from_another_folder_is_stored_once(root, tree, run, monkeypatch):
    tree(EDIT)
    run("check", root, "--record")
    monkeypatch.chdir(root / "plugins/shop")
    assert "(0 new)" in run("check", "--record").err


def test_the_default_store_needs_no_set_up_and_stays_out_of_git(root, tree, run, git, items):
    assert "No evaluations yet" in run("evaluations", "list", root).out
    assert not (root / ".system-model").exists()
    before = run("coverage", root)
    assert run("check", root, "--record").code == 0
    assert git("status", "--porcelain") == ""
    assert run("coverage", root) == before
    assert {item["dirty"] for item in items(root / "plugins/shop")} == {False}
    tree(EDIT)
    run("check", root, "--record")
    assert items(root)[0]["last_seen"]["dirty"]


def test_the_option_beats_the_environment_which_beats_the_config(root, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (root / "system-model.toml").write_text('store = "sqlite:///config.db"')
    assert str(root / "config.db") in run("check", root, "--record").err
    monkeypatch.setenv("SYSTEM_MODEL_STORE", "sqlite:///variable.db")
    assert str(tmp_path / "variable.db") in run("check", root, "--record").err
    assert "option.db" in run("check", root, "--record", "--store", "sqlite:///option.db").err


@pytest.mark.parametrize("scheme", ["postgresql://ann:hunter2@", "http://"])
def test_a_store_that_fails_gives_the_verdict_then_an_error(root, run, closed_port, scheme):
    result = run("check", root, "--record", "--store", f"{scheme}127.0.0.1:{closed_port}/db")
    assert (result.code, result.out) == (2, run("check", root).out)
    assert result.err.startswith("error: ")
    assert "hunter2" not in result.err


def without(packages, *arguments):
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({packages}))\n"
        "from extractor.cli.main import main; main()"
    )
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_core_works_without_the_extra_and_the_rest_says_how_to_get_it(root):
    extra = ["alembic", "fastapi", "httpx", "psycopg", "sqlalchemy", "uvicorn"]
    assert without(extra, "--help").returncode == 0
    assert without(extra, "check", root).returncode == 0
    for command in (["check", "--record"], ["evaluations", "list"], ["serve", "--port", 0]):
        result = without(extra, *command, root)
        assert result.returncode == 2
        assert 'pip install ".[store]"' in result.stderr


def test_a_missing_driver_says_how_to_get_it(closed_port):
    url = f"postgresql://127.0.0.1:{closed_port}/db"
    result = without(["psycopg"], "evaluations", "list", "--store", url)
    assert result.returncode == 2
    assert 'pip install ".[postgres]"' in result.stderr


def test_wiring_is_recorded_and_can_be_asked_for(tree, run, tmp_path):
    root, store = tree({"m.py": "def f(): ...\nf(1)"}), f"sqlite:///{tmp_path}/wiring.db"
    assert run("check", root, "--only", "wiring", "--record", "--store", store).code == 1
    listed = run("evaluations", "list", "--store", store, "--evaluator", "wiring")
    assert "non_compliant" in listed.out


def test_an_old_sqlite_is_named_as_the_cause(tree, run, tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 31, 1))
    result = run("check", tree({"m.py": ""}), "--record", "--store", f"sqlite:///{tmp_path}/old.db")
    assert result.code == 2
    assert "needs SQLite 3.35 or newer" in result.err
