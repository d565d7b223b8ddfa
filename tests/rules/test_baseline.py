import pytest

CONFIG = '[[rules]]\nname = "docs"\nreason = "Because."\nrequire = { documented = true }\n'
FILES = {
    "system-model.toml": CONFIG,
    "plugins/a/a/__init__.py": "",
    "plugins/a/a/old.py": "class Zed: pass\nclass Old: pass\n",
    "plugins/b/b.py": "class B: pass\nclass Fine: 'Doc.'\n",
}
BASELINE = "design/baseline.jsonl"
ENTRIES = [
    '{"rule": "docs", "unit": "a", "name": "a.old.Old"}',
    '{"rule": "docs", "unit": "a", "name": "a.old.Zed"}',
    '{"rule": "docs", "unit": "b", "name": "b.B"}',
]
ADOPTED = {**FILES, BASELINE: "".join(f"{entry}\n" for entry in ENTRIES)}


@pytest.fixture
def update(run):
    return lambda path: run("check", path, "--only", "rules", "--update-baseline")


def test_a_baseline_is_sorted_and_turns_a_failure_into_a_pass(tree, run, update):
    root = tree(FILES)
    failed = run("check", root, "--only", "rules")
    assert failed.code == 1
    assert "plugins/a/a/old.py:2" in failed.out
    assert update(root).code == 0
    assert (root / BASELINE).read_text() == ADOPTED[BASELINE]
    assert run("check", root, "--only", "rules").code == 0


def test_moved_lines_stay_accepted_and_new_breaches_do_not(places_of):
    source = "class New: pass\nclass Old: pass\n\n\nclass Zed: pass\n"
    found = places_of(CONFIG, {**ADOPTED, "plugins/a/a/old.py": source})
    assert found == ["plugins/a/a/old.py:1 broken-rule"]


@pytest.mark.parametrize("source", ["class Zed: pass\nclass Old: 'Doc.'", "class Zed: pass"])
def test_a_stale_entry_fails_only_in_the_part_that_is_checked(places_of, source):
    files = {**ADOPTED, "plugins/a/a/old.py": source}
    for path in (".", "plugins/a", "plugins/a/a/old.py"):
        assert places_of(CONFIG, files, path) == [f"{BASELINE}:1 stale-baseline"]
    for path in ("plugins/b", "plugins/a/a/__init__.py"):
        assert places_of(CONFIG, files, path) == []


def test_entries_of_a_unit_or_a_rule_that_is_gone_are_stale(places_of):
    gone = ADOPTED[BASELINE] + '{"rule": "docs", "unit": "gone", "name": "x.X"}'
    assert places_of(CONFIG, {**ADOPTED, BASELINE: gone}) == [f"{BASELINE}:4 stale-baseline"]
    assert len(places_of("", {})) == 4


def test_an_update_leaves_the_entries_outside_its_path(tree, update):
    root = tree({**ADOPTED, "plugins/a/a/old.py": "", "plugins/b/b.py": "class New: pass"})
    update(root / "plugins/a")
    assert (root / BASELINE).read_text().splitlines() == ENTRIES[2:]


def test_a_baseline_that_shrinks_to_nothing_is_removed(tree, update):
    root = tree({**ADOPTED, "plugins/a/a/old.py": "", "plugins/b/b.py": "class B: 'Doc.'"})
    update(root)
    assert not (root / BASELINE).exists()


@pytest.mark.parametrize(
    "change",
    [
        {"plugins/a/a/old.py": "class (:"},
        {"system-model.toml": CONFIG + "select = { kind = 'enum' }"},
    ],
    ids=["unreadable", "empty-rule"],
)
def test_an_update_that_could_not_judge_loses_nothing(tree, update, change):
    root = tree(ADOPTED | change)
    assert update(root).code == 2
    assert (root / BASELINE).read_text() == ADOPTED[BASELINE]


def test_an_unreadable_file_makes_no_entry_stale(places_of):
    found = places_of(CONFIG, {**ADOPTED, "plugins/a/a/old.py": "class (:"})
    assert found == ["plugins/a/a/old.py:1 unreadable"]


def test_accepting_an_undecided_class_does_not_accept_its_breach(tree, update, places_of):
    config = CONFIG + "select = { error = true }\nmay-be-empty = true"
    update(tree({"system-model.toml": config, "a.py": "import v\nclass A(v.Base): pass"}))
    assert places_of(config, {}) == []
    found = places_of(config, {"a.py": "class A(OSError): pass"})
    assert found == ["a.py:1 broken-rule", f"{BASELINE}:1 stale-baseline"]


def test_an_undecided_entry_that_is_settled_only_warns(tree, run):
    entry = '{"rule": "docs", "unit": "b", "name": "b.Fine", "undecided": true}\n'
    root = tree({**ADOPTED, BASELINE: ADOPTED[BASELINE] + entry})
    result = run("check", root, "--only", "rules")
    assert result.code == 0
    assert "b.Fine is no longer undecided" in result.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [("<<<<<<< HEAD", "not one JSON object"), ('{"rul": "docs"}', "unknown key `rul`")],
)
def test_a_damaged_line_is_named(tree, run, line, cause):
    result = run("check", tree({**FILES, BASELINE: f"{ENTRIES[0]}\n{line}"}), "--only", "rules")
    assert result.code == 2
    assert f"baseline.jsonl:2: {cause}" in result.err


def test_order_encoding_and_blank_lines_make_no_difference(verdicts_of):
    clean = verdicts_of(CONFIG, ADOPTED)
    assert (
        verdicts_of(CONFIG, {BASELINE: "\r\n\r\n".join(ENTRIES[::-1]).encode("utf-8-sig")}) == clean
    )
    assert [(v.status, v.figures["baselined"]) for v in clean] == [
        ("compliant", 2),
        ("compliant", 1),
    ]


def test_the_baseline_is_not_written_through_a_link(tree, update, tmp_path):
    root = tree(FILES)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (root / "design").symlink_to(elsewhere)
    assert update(root).code == 2
    assert list(elsewhere.iterdir()) == []


def test_digests_follow_the_rules_and_the_baseline(verdicts_of):
    first = verdicts_of(CONFIG, FILES)[0]
    commented = verdicts_of("# Note.\n" + CONFIG, {})[0]
    narrowed = verdicts_of(CONFIG + "select = { local = false }", {})[0]
    adopted = verdicts_of(CONFIG, ADOPTED)[0]
    assert commented == first
    assert narrowed.policy != first.policy == adopted.policy
    assert adopted.inputs != first.inputs == narrowed.inputs
