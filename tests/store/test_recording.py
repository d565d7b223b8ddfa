import pytest

from extractor.model.config import Config
from extractor.model.errors import SystemModelError
from extractor.model.verdicts import Finding

C1, C2, C3 = "1a" * 20, "2b" * 20, "3c" * 20


def test_a_verdict_comes_back_as_it_was_given(store):
    findings = (
        Finding(code="z", message="it's 100% '); DROP TABLE findings; --", path="é.py", line=9),
        Finding(code="a", message="注意", path="a.py", blocking=False, detail="-old\n+new"),
    )
    figures = {"percent": 97.5, "files": 3}
    verdict = store.verdict("non_compliant", evaluator="rules", findings=findings, figures=figures)
    store.record(verdict, commit=C1, run_id="build 7")

    [item] = store.page().items
    assert (item.project, item.unit, item.path, item.evaluator) == ("mall", "shop", "shop", "rules")
    assert (item.compliance_status, item.policy_version) == ("non_compliant", "1")
    assert (item.commit, item.run_id, item.finding_count) == (C1, "build 7", 2)
    assert item.recorded_at.isoformat() == item.last_seen.seen_at.isoformat()
    assert item.recorded_at.isoformat() == "2026-01-02T03:05:00+00:00"
    assert repr(item.figures) == repr(figures)
    assert store.detail(item.id).findings == findings


def test_text_that_a_database_cannot_hold_is_spelled_out(store):
    store.record(store.verdict("non_compliant", "a\0b", unit="caf\udce9"), run_id="\udcff")
    [item] = store.page(unit="caf\udce9").items
    assert (item.unit, item.run_id) == (r"caf\udce9", r"\udcff")
    assert store.detail(item.id).findings[0].message == r"a\x00b"


def test_recording_again_writes_nothing(store):
    verdicts = store.verdict("non_compliant", "stale"), store.verdict(evaluator="rules")
    assert store.record(*verdicts, commit=C1, run_id="7") == 2
    before = store.row_counts()
    assert store.record(*verdicts, commit=C1, run_id="7") == 0
    assert store.record(verdicts[0], commit=C1, run_id="7") == 0
    assert store.row_counts() == before


def test_another_run_of_the_same_inputs_adds_only_a_sighting(store):
    store.record(store.verdict(), commit=C1, run_id="7")
    assert store.record(store.verdict(), commit=C2, run_id="8") == 0
    [item] = store.page().items
    assert (item.commit, item.run_id) == (C1, "7")
    detail = store.detail(item.id)
    assert [(s.commit, s.run_id, s.returned) for s in detail.history] == [
        (C2, "8", False),
        (C1, "7", False),
    ]
    assert item.last_seen == detail.history[0]
    assert detail.snapshot_commits == (C2, C1)


def test_a_dirty_checkout_does_not_tie_its_snapshot_to_the_commit(store):
    store.record(store.verdict(), commit=C1, dirty=True)
    [item] = store.page(commit=C1).items
    assert item.dirty
    assert store.detail(item.id).snapshot_commits == ()


@pytest.mark.parametrize(
    ("verdict", "run", "snapshots"),
    [
        ({"inputs": "other pages"}, {}, 1),
        ({"policy": "2"}, {}, 1),
        ({"evaluator": "rules"}, {}, 1),
        ({"status": "non_compliant"}, {}, 1),
        ({"figures": {"pages": 2}}, {}, 1),
        ({"findings": (Finding(code="c", message="m", path="p", blocking=False),)}, {}, 1),
        ({}, {"config": Config(fail_under=90)}, 1),
        ({}, {"selection": "shop/cart"}, 1),
        ({}, {"source": "edited"}, 2),
        ({}, {"project": "other"}, 2),
        ({"unit": "till"}, {}, 2),
    ],
)
def test_any_difference_is_a_new_evaluation(store, verdict, run, snapshots):
    store.record(store.verdict())
    assert store.record(store.verdict(**verdict), **run) == 1
    assert store.page().total == 2
    assert store.row_counts()["snapshots"] == snapshots


def test_where_the_store_is_and_how_the_unit_was_selected_are_no_inputs(store):
    store.record(store.verdict())
    assert store.record(store.verdict(), selection="shop", config=Config(store="x")) == 0


def test_history_shows_a_return_to_an_earlier_state(store):
    clean, drifted = store.verdict(), store.verdict("non_compliant", "stale")
    store.record(clean)
    store.record(drifted, source="edited")
    assert store.statuses() == ["non_compliant", "compliant"]
    assert store.record(clean) == 0
    assert store.statuses() == ["compliant", "non_compliant"]
    history = store.detail(store.page().items[0].id).history
    assert [sighting.returned for sighting in history] == [True, False]


def test_other_units_evaluators_and_paths_displace_nothing(store):
    store.record(store.verdict(), commit=C1)
    store.record(store.verdict(unit="till"), store.verdict(evaluator="rules"), commit=C2)
    store.record(store.verdict(), selection="shop/cart", commit=C2)
    store.record(store.verdict(), project="other", commit=C2)
    store.record(store.verdict(), commit=C3)
    assert not store.page().items[0].last_seen.returned


def test_a_real_verdict_supersedes_an_error(store):
    store.record(store.verdict("errored", "disk failed", policy="", inputs="unread"), commit=C1)
    [errored] = store.page().items
    store.record(store.verdict(), commit=C2)
    assert store.statuses() == ["compliant"]
    assert store.statuses(commit=C1) == []
    assert store.detail(errored.id) is None
    assert store.row_counts()["findings"] == 0


def test_an_error_never_supersedes_a_real_verdict(store):
    store.record(store.verdict("non_compliant", "stale"))
    before = store.page()
    assert store.record(store.verdict("errored", "disk failed"), commit=C2) == 0
    assert store.page() == before


def test_an_error_about_new_inputs_stands_beside_the_real_verdict_until_that_is_back(store):
    store.record(store.verdict())
    store.record(store.verdict("errored", "bad template", inputs="edited template"))
    assert store.statuses() == ["errored", "compliant"]
    store.record(store.verdict(evaluator="rules"), store.verdict(unit="till"))
    assert store.page(status="errored").total == 1
    store.record(store.verdict())
    assert store.page(status="errored").total == 0


@pytest.mark.parametrize(
    ("failed", "retried", "statuses"),
    [
        ({"commit": C1}, {"commit": C1}, ["compliant"]),
        ({"commit": C1}, {"commit": C2}, ["compliant", "errored"]),
        ({"commit": C1}, {"commit": C1, "dirty": True}, ["compliant", "errored"]),
        ({"commit": C1, "dirty": True}, {"commit": C1}, ["compliant", "errored"]),
        ({}, {}, ["compliant", "errored"]),
    ],
)
def test_an_error_about_another_model_goes_only_when_its_commit_is_retried(
    store, failed, retried, statuses
):
    store.record(store.verdict("errored", "unreadable"), source="a file short", **failed)
    store.record(store.verdict(), source="whole", **retried)
    assert store.statuses() == statuses


def test_any_other_conflict_fails_the_whole_recording(store):
    store.page()
    store.sql("CREATE UNIQUE INDEX unexpected ON snapshots (project)")
    with pytest.raises(SystemModelError, match=r"(?i)unique"):
        store.record(store.verdict("non_compliant", "stale"), store.verdict(unit="till"))
    assert set(store.row_counts().values()) == {0}
