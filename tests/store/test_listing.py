import json

import pytest

C1, C2 = "1a" * 20, "2f" * 20


@pytest.fixture
def filled(store):
    """Evaluations 1 to 5. Only the pages of shop change between the two commits."""
    rules, till = store.verdict(evaluator="rules"), store.verdict(unit="till")
    store.record(store.verdict("non_compliant", "stale", "missing"), rules, till, commit=C1)
    store.record(store.verdict(inputs="regenerated"), rules, commit=C2)
    store.record(store.verdict("errored", "unreadable"), project="other")
    return store


def listed(run, url, *options):
    result = run("evaluations", "list", "--store", url, "--format", "json", *options)
    assert (result.code, result.err) == (0, "")
    page = json.loads(result.out)
    assert list(page) == ["items", "total"]
    return [item["id"] for item in page["items"]], page["total"]


def test_filters_select_the_same_from_a_database_and_a_service(filled, run, serving):
    expected = {
        "": [5, 4, 2, 3, 1],
        "--evaluator rules": [2],
        "--status non_compliant": [1],
        "--unit till": [3],
        "--unit %": [],
        "--project other": [5],
        f"--commit {C1}": [2, 3, 1],
        "--commit 2F2F": [4, 2],
        "--commit 2f2e": [],
        f"--snapshot {filled.detail(1).snapshot}": [4, 2, 1],
        f"--snapshot {filled.detail(3).snapshot[:8]}": [3],
        "--project mall --unit shop --evaluator drift --status compliant": [4],
    }
    for url in (filled.url, serving(filled)[0]):
        found = {options: listed(run, url, *options.split()) for options in expected}
        assert found == {options: (ids, len(ids)) for options, ids in expected.items()}


def test_pages_do_not_overlap_and_the_total_counts_all(filled, run):
    pages = [listed(run, filled.url, "--limit", 2, "--offset", n) for n in (0, 2, 4, 6)]
    assert pages == [([5, 4], 5), ([2, 3], 5), ([1], 5), ([], 5)]


def test_show_adds_as_many_findings_as_the_list_counts(filled, run):
    options = "--store", filled.url, "--format", "json"
    for item in json.loads(run("evaluations", "list", *options).out)["items"]:
        detail = json.loads(run("evaluations", "show", item["id"], *options).out)
        assert len(detail.pop("findings")) == item["finding_count"]
        del detail["history"], detail["snapshot_commits"]
        assert detail == item


@pytest.mark.parametrize("absent", [6, 0, 10**30])
def test_an_unknown_id_is_an_error(filled, run, absent):
    result = run("evaluations", "show", absent, "--store", filled.url)
    assert result.code == 2
    assert f"there is no evaluation {absent}" in result.err


@pytest.mark.parametrize(
    ("option", "value", "remedy"),
    [
        ("--status", "failed", "one of compliant, non_compliant, errored"),
        ("--evaluator", "drfit", "one of drift, coverage, references, rules"),
        ("--commit", "HEAD", "the hash of a git commit"),
        ("--snapshot", "ab", "at least its first 4 hex digits"),
        ("--limit", 501, "from 1 to 500"),
        ("--offset", -1, "from 0 to"),
    ],
)
def test_a_wrong_filter_says_what_is_allowed(file_store, run, option, value, remedy):
    result = run("evaluations", "list", "--store", file_store.url, option, value)
    assert result.code == 2
    assert f"`{option}` cannot be" in result.err
    assert remedy in result.err


def test_the_text_of_a_list_and_of_one_evaluation(file_store, run):
    store = file_store
    drifted = store.verdict("non_compliant", "stale\x1b[2J\nfake", figures={"pages": 3})
    store.record(drifted, commit=C1, run_id="7")
    store.record(store.verdict(), commit=C2)
    store.record(drifted, commit=C2, dirty=True)
    snapshot = store.detail(1).snapshot

    assert run("evaluations", "list", "--store", store.url, "--limit", 1).out.splitlines() == [
        "ID  UNIT  EVALUATOR  STATUS         FINDINGS  SNAPSHOT  FIRST SEEN                 "
        "LAST SEEN",
        f"1   shop  drift      non_compliant  1         {snapshot[:8]}  2026-01-02 03:05 1a1a1a1a  "
        "2026-01-02 03:07 2f2f2f2f-dirty (returned)",
        "",
        "1 to 1 of 2 evaluations. Times are UTC. For more: --offset 1",
    ]
    assert run("evaluations", "show", 1, "--store", store.url).out.splitlines() == [
        "Evaluation 1: drift of shop is non_compliant",
        "  project   mall",
        "  path      shop",
        f"  snapshot  {snapshot}",
        "  policy    1",
        "  figures   pages 3",
        "",
        "1 finding",
        r"  a.md:1: stale\x1b[2J\nfake [changed]",
        "",
        "Seen 2 times (UTC)",
        "  2026-01-02 03:07 2f2f2f2f-dirty (returned)",
        "  2026-01-02 03:05 1a1a1a1a run 7",
    ]
