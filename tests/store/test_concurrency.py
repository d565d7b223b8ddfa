"""Writers here are real processes."""

import itertools
import multiprocessing
import os
import signal

from sqlalchemy import Engine, event

processes = multiprocessing.get_context("fork")


def race(*jobs):
    start = processes.Barrier(len(jobs))

    def racer(job):
        start.wait()
        job()

    racers = [processes.Process(target=racer, args=[job]) for job in jobs]
    for process in racers:
        process.start()
    for process in racers:
        process.join()
    assert [process.exitcode for process in racers] == [0] * len(jobs)


def survives(job, statements):
    """Run a job in a process that is killed after that many SQL statements."""

    def doomed():
        count = itertools.count(1)

        @event.listens_for(Engine, "after_cursor_execute")
        def kill(*_):
            if next(count) == statements:
                os.kill(os.getpid(), signal.SIGKILL)

        job()

    process = processes.Process(target=doomed)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode == 0


def test_racing_writers_create_the_store_and_record_once(store):
    verdicts = [store.verdict("non_compliant", "a", "b", unit=unit) for unit in ("shop", "till")]
    race(*[lambda: store.record(*verdicts), lambda: store.record(*reversed(verdicts))] * 3)
    assert store.row_counts() == {
        "snapshots": 2,
        "recordings": 1,
        "evaluations": 2,
        "findings": 4,
        "sightings": 2,
    }


def test_racing_jobs_each_leave_their_sighting(store):
    store.page()
    race(*(lambda job=job: store.record(store.verdict(), run_id=job) for job in "abcdef"))
    [item] = store.page().items
    assert sorted(sighting.run_id for sighting in store.detail(item.id).history) == list("abcdef")


def test_real_verdicts_win_a_race_with_errors(store):
    def recorder(status):
        return lambda: [store.record(store.verdict(status), source=str(n)) for n in range(8)]

    store.page()
    race(*map(recorder, ["errored", "compliant"] * 2))
    assert store.statuses() == ["compliant"] * 8


def test_a_writer_killed_at_any_statement_leaves_the_store_as_it_was(store):
    store.record(store.verdict("errored", "disk failed"))
    before = store.page(), store.row_counts()
    # The finding outgrows SQLite's cache, so the file is half written when the writer dies.
    verdicts = store.verdict("non_compliant", "x" * 3_000_000), store.verdict(unit="till")
    kills = 0
    while not survives(lambda: store.record(*verdicts), statements=kills + 1):
        kills += 1
        assert (store.page(), store.row_counts()) == before
    assert kills > 10
    assert store.statuses() == ["compliant", "non_compliant"]


def test_a_migration_killed_midway_is_made_by_the_next_run(store):
    from alembic import command  # noqa: F401  Imported here once, not by each process.

    kills = 0
    while not survives(store.page, statements=3 * kills + 1):
        kills += 1
    assert kills > 5
    assert store.record(store.verdict()) == 1
