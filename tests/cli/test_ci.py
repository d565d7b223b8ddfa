"""What CI services and pre-commit get from `check`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from extractor.model.verdicts import Finding, Verdict
from extractor.render.check import Report, as_sarif, step_summary

HOOKS = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
RULE = '[[rules]]\nname = "Q"\nrequire = { method = "run" }\nreason = "##[error]x"\n'


@pytest.fixture
def repository(tree, tmp_path):
    """A repository with one of our hooks, which pre-commit runs from this environment."""
    programs = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": programs, "PRE_COMMIT_HOME": str(tmp_path / "hooks")}

    def make(hook_id):
        hook = next(each for each in HOOKS if each["id"] == hook_id) | {"language": "system"}
        config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
        files = {"shop/__init__.py": "class Cart: ...", "system-model.toml": ""}
        root = tree({**files, ".pre-commit-config.yaml": config})

        def shell(command):
            return subprocess.run(command, shell=True, cwd=root, env=env, capture_output=True)

        shell("git init -q && git config user.name a && git config user.email a@b && git add -A")
        stages = "-t pre-commit -t commit-msg -t prepare-commit-msg -t post-commit"
        assert shell(f"pre-commit install {stages}").returncode == 0
        return root, shell

    return make


def test_the_generate_hook_commits_all_pages_and_no_untracked_class(repository, tree):
    root, shell = repository("system-model-generate")
    tree({"shop/draft.py": "class Draft: ..."})
    refused = shell("git commit -m a")
    assert (refused.returncode, b"git add" in refused.stderr) == (1, True)
    done = shell("git add design && git commit -m a")
    assert (done.returncode, done.stderr.count(b"system-model generate")) == (0, 1)
    pages = "".join(page.read_text() for page in root.glob("design/generated/*"))
    assert ("Cart" in pages, "Draft" in pages) == (True, False)


def test_the_check_hook_does_not_count_untracked_pages(repository):
    _, shell = repository("system-model-check")
    assert shell("system-model generate && pre-commit run").returncode == 1
    assert shell("git add -A && pre-commit run").returncode == 0


@pytest.mark.parametrize("command", [["check", "--only", "rules"], ["show", "Q"], ["coverage"]])
def test_users_text_is_never_a_workflow_command(tree, run, command):
    root = tree({"system-model.toml": RULE, "::error::x.py": 'class Q:\n    """::error::doc"""'})
    done = run(*command, root)
    lines = (done.out + done.err).splitlines()
    assert any("::error" in line for line in lines)
    assert not [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


def test_the_step_summary_has_every_finding(tree, run, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    source = "".join(f"class C{number}: ...\n" for number in range(12))
    root = tree({"system-model.toml": RULE, "a.py": source})
    run("check", root, "--only", "rules", "--format", "github")
    assert (tmp_path / "summary").read_text().count("has no method run") == 12


def test_reports_stay_within_githubs_limits():
    findings = [
        Finding(code="c", message="```", path="a.py", line=line, blocking=line == 25_001)
        for line in range(1, 25_002)
    ]
    verdict = Verdict(evaluator="rules", unit="u", status="non_compliant", findings=findings)
    report = Report([verdict], [], [], "", ".")
    results = json.loads(as_sarif(report))["runs"][0]["results"]
    assert (len(results), results[0]["level"]) == (25_000, "error")
    summary = step_summary(report)
    assert len(summary.encode()) < 2**20
    assert "````text\n```\n````" in summary


@pytest.mark.parametrize("command", ["check", "coverage"])
def test_nan_is_no_limit(tree, run, command):
    assert run(command, tree({"a.py": ""}), "--fail-under", "nan").code == 2


def test_a_units_own_limit_counts_from_above(tree, run):
    files = {"plugins/a/a.py": "class Odd(make()): ...", "plugins/b/b.py": "class B: ..."}
    root = tree({**files, "plugins/a/system-model.toml": "fail-under = 100"})
    assert run("check", root, "--only", "coverage").code == 1
